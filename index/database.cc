#include "index/database.h"

#include <sqlite3.h>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status OurMistake(std::string_view what) {
  return absl::InternalError(
      Cat("a mistake in contentd's own SQL: ", what,
          "; please report it. The catalog is kept, and deleting it has it made again"));
}

absl::Status FailureOf(sqlite3* connection) {
  const std::string message = Cat("the catalog failed: ", sqlite3_errmsg(connection));
  switch (sqlite3_errcode(connection)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(message);
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:
    case SQLITE_MISMATCH:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
      return OurMistake(sqlite3_errmsg(connection));
    case SQLITE_FULL:
      return absl::ResourceExhaustedError(message);
    default:
      return absl::UnavailableError(message);
  }
}

}  // namespace

Statement::~Statement() { sqlite3_reset(statement_); }

bool Statement::Step() {
  if (statement_ == nullptr || !status_->ok()) return false;
  column_ = 0;
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE)
    *status_ = FailureOf(sqlite3_db_handle(statement_));
  return result == SQLITE_ROW;
}

void Statement::CheckBound(int result) {
  if (result != SQLITE_OK) status_->Update(FailureOf(sqlite3_db_handle(statement_)));
}

void Statement::BindInteger(int64_t value) {
  if (statement_ != nullptr) CheckBound(sqlite3_bind_int64(statement_, ++parameter_, value));
}

void Statement::BindText(std::string_view text) {
  if (statement_ != nullptr)
    CheckBound(sqlite3_bind_text64(statement_, ++parameter_, text.empty() ? "" : text.data(),
                                   text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::BindBlob(std::string_view bytes) {
  if (statement_ != nullptr)
    CheckBound(sqlite3_bind_blob64(statement_, ++parameter_, bytes.empty() ? "" : bytes.data(),
                                   bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::HasColumn() {
  if (column_ < sqlite3_data_count(statement_)) return true;
  status_->Update(OurMistake(Cat("too few columns in ", sqlite3_sql(statement_))));
  return false;
}

int64_t Statement::ReadInteger() {
  return HasColumn() ? sqlite3_column_int64(statement_, column_++) : 0;
}

std::string_view Statement::ReadBytes() {
  if (!HasColumn()) return {};
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column_++))};
}

// A column of another type would not decode, and so be taken for damage.
std::string_view Statement::ReadBlob() {
  const int type = HasColumn() ? sqlite3_column_type(statement_, column_) : SQLITE_NULL;
  if (type != SQLITE_BLOB && type != SQLITE_NULL)
    status_->Update(
        OurMistake(Cat("column ", column_, " is no blob in ", sqlite3_sql(statement_))));
  return ReadBytes();
}

void Statement::FailAsDamaged() {
  status_->Update(absl::DataLossError("the catalog holds a value that cannot be decoded"));
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& path, bool create) {
  constexpr int kBusyMilliseconds = 10'000;
  // Otherwise every allocation of every connection takes one lock, and readers wait for the cooker.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* connection = nullptr;
  const int result = sqlite3_open_v2(
      path.c_str(), &connection,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  std::unique_ptr<Database> database(new Database(connection));
  if (result != SQLITE_OK)
    return absl::UnavailableError(Cat("cannot open ", path, ": ", sqlite3_errstr(result)));
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
  return database;
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

void Database::FailAsDamaged(std::string_view why) {
  status_.Update(absl::DataLossError(Cat("the catalog is damaged: ", why)));
}

void Database::Execute(const char* script) {
  if (status_.ok() && sqlite3_exec(connection_, script, nullptr, nullptr, nullptr) != SQLITE_OK)
    status_ = FailureOf(connection_);
}

sqlite3_stmt* Database::Prepare(const char* sql) {
  if (!status_.ok()) return nullptr;
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr && sqlite3_prepare_v3(connection_, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                                 &statement, nullptr) != SQLITE_OK)
    status_ = FailureOf(connection_);
  return statement;
}

int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(connection_); }
int64_t Database::change_count() const { return sqlite3_total_changes64(connection_); }

}  // namespace content
