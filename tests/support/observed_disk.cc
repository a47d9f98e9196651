#include "tests/support/observed_disk.h"

#include <sqlite3.h>

#include <map>
#include <mutex>

namespace content {
namespace {

std::atomic<int64_t> statements = 0;
std::atomic<int64_t> steps = 0;
std::recursive_mutex disk_mutex;
ObservedDisk* current = nullptr;

// SQLite's own file methods, with ours in front of those that change the disk.
struct Interception {
  const sqlite3_io_methods* real = nullptr;
  sqlite3_io_methods ours{};
  std::string path;
};
auto& interceptions = *new std::map<sqlite3_file*, Interception>;
decltype(sqlite3_vfs::xOpen) real_open = nullptr;

// The real methods, or null if the operation is to fail.
const sqlite3_io_methods* Admit(sqlite3_file* file, FileOperation operation) {
  const std::lock_guard lock(disk_mutex);
  const Interception& interception = interceptions[file];
  return current != nullptr && current->Before(operation, interception.path) != 0
             ? nullptr
             : interception.real;
}

int Open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* granted) {
  const int result = real_open(vfs, name, file, flags, granted);
  if (result != SQLITE_OK || name == nullptr) return result;
  const std::lock_guard lock(disk_mutex);
  Interception& interception = interceptions[file] = {file->pMethods, *file->pMethods, name};
  interception.ours.xWrite = [](sqlite3_file* target, const void* bytes, int size,
                                sqlite3_int64 offset) {
    const sqlite3_io_methods* real = Admit(target, FileOperation::kWrite);
    return real == nullptr ? SQLITE_FULL : real->xWrite(target, bytes, size, offset);
  };
  interception.ours.xTruncate = [](sqlite3_file* target, sqlite3_int64 size) {
    const sqlite3_io_methods* real = Admit(target, FileOperation::kWrite);
    return real == nullptr ? SQLITE_IOERR_TRUNCATE : real->xTruncate(target, size);
  };
  interception.ours.xSync = [](sqlite3_file* target, int how) {
    const sqlite3_io_methods* real = Admit(target, FileOperation::kSync);
    return real == nullptr ? SQLITE_IOERR_FSYNC : real->xSync(target, how);
  };
  file->pMethods = &interception.ours;
  return result;
}

int CountStatements(sqlite3* connection, char** /*error*/, const void* /*api*/) {
  const auto count = [](unsigned /*event*/, void* /*context*/, void* statement, void* /*time*/) {
    ++statements;
    steps +=
        sqlite3_stmt_status(static_cast<sqlite3_stmt*>(statement), SQLITE_STMTSTATUS_VM_STEP, 1);
    return 0;
  };
  return sqlite3_trace_v2(connection, SQLITE_TRACE_PROFILE, count, nullptr);
}

[[maybe_unused]] const int kInstalled = [] {
  real_open = std::exchange(sqlite3_vfs_find(nullptr)->xOpen, Open);
  return sqlite3_auto_extension(reinterpret_cast<void (*)()>(CountStatements));
}();

}  // namespace

ObservedDisk::ObservedDisk(Decide decide) : decide_(std::move(decide)) {
  const std::lock_guard lock(disk_mutex);
  SetFileObserver(current = this);
}

ObservedDisk::~ObservedDisk() {
  const std::lock_guard lock(disk_mutex);
  SetFileObserver(current = nullptr);
}

int ObservedDisk::Before(FileOperation operation, const std::string& path) {
  static bool deciding = false;
  const std::lock_guard lock(disk_mutex);
  if (current != this || deciding) return 0;
  deciding = true;
  const int error = decide_(operation, path);
  deciding = false;
  return error;
}

int64_t ObservedDisk::sql_statements() { return statements; }
int64_t ObservedDisk::sql_steps() { return steps; }

}  // namespace content
