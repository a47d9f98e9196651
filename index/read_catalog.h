// Reading the catalog from threads other than the one that writes it.

#ifndef CONTENT_INDEX_READ_CATALOG_H_
#define CONTENT_INDEX_READ_CATALOG_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "index/database.h"

namespace content {

// Calls `read` with a connection that nothing else is using, and gives that connection's status.
using ReadCatalog = std::function<absl::Status(const std::function<void(Database&)>& read)>;

// Connections that see what has been committed, each lent to one reader at a time. Damage that one
// finds is marked for the cooker to repair. Thread-safe.
class CatalogReaders : public std::enable_shared_from_this<CatalogReaders> {
 public:
  CatalogReaders(std::string path, uint64_t history) : path_(std::move(path)), history_(history) {}

  // Runs `read` in a transaction of its own.
  absl::Status Read(const std::function<void(Database&)>& read);
  // Reads the catalog as it is now, for as long as the result lives. For one thread at a time.
  absl::StatusOr<ReadCatalog> Begin();

 private:
  absl::StatusOr<std::unique_ptr<Database>> Borrow();
  void GiveBack(std::unique_ptr<Database> database);
  absl::Status StatusOf(const Database& database) const;

  const std::string path_;
  const uint64_t history_;
  std::mutex mutex_;  // Guards the rest.
  std::vector<std::unique_ptr<Database>> idle_;
};

}  // namespace content

#endif  // CONTENT_INDEX_READ_CATALOG_H_
