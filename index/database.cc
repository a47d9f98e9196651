#include "index/database.h"

#include <sqlite3.h>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status FailureOf(sqlite3* connection) {
  const std::string message = Cat("the catalog failed: ", sqlite3_errmsg(connection));
  switch (sqlite3_errcode(connection)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:  // A table or column is not as the schema has it.
      return absl::DataLossError(message);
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

void Statement::BindInteger(int64_t value) {
  if (statement_ != nullptr)
    CHECK(sqlite3_bind_int64(statement_, ++parameter_, value) == SQLITE_OK);
}

void Statement::BindText(std::string_view text) {
  if (statement_ == nullptr) return;
  if (sqlite3_bind_text64(statement_, ++parameter_, text.empty() ? "" : text.data(), text.size(),
                          SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK)
    *status_ = FailureOf(sqlite3_db_handle(statement_));
}

void Statement::BindBlob(std::string_view bytes) {
  if (statement_ == nullptr) return;
  if (sqlite3_bind_blob64(statement_, ++parameter_, bytes.empty() ? "" : bytes.data(), bytes.size(),
                          SQLITE_TRANSIENT) != SQLITE_OK)
    *status_ = FailureOf(sqlite3_db_handle(statement_));
}

int64_t Statement::ReadInteger() { return sqlite3_column_int64(statement_, column_++); }

std::string_view Statement::ReadBytes() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column_++))};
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
bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_) == 0; }

}  // namespace content
