// A SQLite connection that binds and reads plain data. A struct's Fields() are consecutive
// parameters or columns; a list, map or hash is one blob.
//
// The first failure sticks: from then on statements do nothing and queries find nothing. So callers
// check status() once, before they act on what they read or commit. That is also why inserts say OR
// FAIL, which spares SQLite a journal for each statement. For one thread at a time.

#ifndef CONTENT_INDEX_DATABASE_H_
#define CONTENT_INDEX_DATABASE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "base/archive.h"
#include "base/hash.h"

struct sqlite3;
struct sqlite3_stmt;

namespace content {

struct SqlBlob {
  std::string_view bytes;
};

template <class T>
concept StoredAsBlob = std::is_same_v<T, Hash128> || requires(T value) {
  value.begin();
};

class Statement {
 public:
  // A null statement does nothing.
  Statement(sqlite3_stmt* statement, absl::Status* status)
      : statement_(statement), status_(status) {}
  Statement(const Statement&) = delete;
  ~Statement();

  void Bind(const auto&... values) { (BindOne(values), ...); }
  bool Step();
  void Read(auto&... values) { (ReadOne(values), ...); }

 private:
  template <class T>
  void BindOne(const T& value) {
    if constexpr (Scalar<T>) {
      BindInteger(static_cast<int64_t>(value));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      BindText(value);
    } else if constexpr (std::is_same_v<T, SqlBlob>) {
      BindBlob(value.bytes);
    } else if constexpr (StoredAsBlob<T>) {
      BindBlob(Serialize(value));
    } else {
      auto bind = [this](const auto&... fields) { this->Bind(fields...); };
      const_cast<T&>(value).Fields(bind);
    }
  }

  template <class T>
  void ReadOne(T& value) {
    if constexpr (Scalar<T>) {
      value = static_cast<T>(ReadInteger());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = ReadBytes();
    } else if constexpr (StoredAsBlob<T>) {
      const std::string_view bytes = ReadBlob();
      std::optional<T> decoded = bytes.empty() ? T{} : Deserialize<T>(bytes);
      if (!decoded) FailAsDamaged();
      value = std::move(decoded).value_or(T{});
    } else {
      auto read = [this](auto&... fields) { this->Read(fields...); };
      value.Fields(read);
    }
  }

  void BindInteger(int64_t value);
  void BindText(std::string_view text);
  void BindBlob(std::string_view bytes);
  int64_t ReadInteger();
  std::string_view ReadBytes();
  std::string_view ReadBlob();
  bool HasColumn();
  void CheckBound(int result);
  void FailAsDamaged();

  sqlite3_stmt* statement_;
  absl::Status* status_;
  int parameter_ = 0;
  int column_ = 0;
};

class Database {
 public:
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path, bool create);
  Database(const Database&) = delete;
  ~Database();

  // DataLoss means that the file is damaged. Internal means that SQLite refused a statement of
  // ours, which is our mistake unless Catalog::Diagnose says otherwise.
  const absl::Status& status() const { return status_; }
  void FailAsDamaged(std::string_view why);

  // Several statements, with no parameters.
  void Execute(const char* script);

  // `sql` must be a literal: prepared statements are kept by its address.
  void Run(const char* sql, const auto&... parameters) {
    Statement statement(Prepare(sql), &status_);
    statement.Bind(parameters...);
    statement.Step();
  }

  template <class T>
  std::optional<T> One(const char* sql, const auto&... parameters) {
    Statement statement(Prepare(sql), &status_);
    statement.Bind(parameters...);
    if (!statement.Step()) return std::nullopt;
    T row{};
    statement.Read(row);
    return row;
  }

  template <class T>
  std::vector<T> All(const char* sql, const auto&... parameters) {
    Statement statement(Prepare(sql), &status_);
    statement.Bind(parameters...);
    std::vector<T> rows;
    while (statement.Step()) statement.Read(rows.emplace_back());
    return rows;
  }

  // For rows too many to hold. `visit` may run other statements.
  template <class T>
  void Each(const std::function<void(T&)>& visit, const char* sql, const auto&... parameters) {
    Statement statement(Prepare(sql), &status_);
    statement.Bind(parameters...);
    for (T row{}; statement.Step(); visit(row)) statement.Read(row);
  }

  int64_t last_row_id() const;
  // How many rows this connection has written.
  int64_t change_count() const;

 private:
  explicit Database(sqlite3* connection) : connection_(connection) {}
  sqlite3_stmt* Prepare(const char* sql);

  sqlite3* connection_;
  absl::Status status_;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace content

#endif  // CONTENT_INDEX_DATABASE_H_
