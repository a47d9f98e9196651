// The `.data` file of one kind of resource, and the rows that point into it.

#ifndef CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_
#define CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_

#include <memory>
#include <set>
#include <string>

#include "base/file_system.h"
#include "cooker/jobs/job.h"
#include "cooker/publish/bulk_writer.h"
#include "cooker/publish/root_state.h"
#include "index/root_table.h"

namespace content {

class PayloadFile {
 public:
  PayloadFile(std::string folder, ResourceKind kind, RootState& root)
      : folder_(std::move(folder)), kind_(kind), root_(root), state_(root.data[kind]) {}

  // Opens the file that the state names, if any. NotFound when it is gone.
  absl::Status Open();

  // Whether it is there with every payload right. It is read only if someone else wrote to it.
  bool IsSound(const RootTable& table);

  // Adds a row with no users. The payload goes where no published generation looks.
  absl::Status Add(RootTable& table, const StoredPayload& payload, const StreamBytes& stream);
  void Remove(RootTable& table, const RowRecord& row);

  // Comes before Seal(), and before any read of file().
  absl::Status FinishWrites();

  // Makes it ready to publish, and adds what must be synced for that to `unsynced`.
  absl::Status Seal(RootTable& table, std::set<std::string>& unsynced);

  // Starts again with no file and no rows.
  void Clear();

  std::string path() const;
  const std::shared_ptr<const File>& file() const { return file_; }

 private:
  absl::Status Compact(RootTable& table);
  absl::StatusOr<uint64_t> Append(const StreamBytes& stream);

  std::string folder_;
  ResourceKind kind_;
  const RootState& root_;
  DataState& state_;
  std::shared_ptr<const File> file_;
  std::unique_ptr<BulkWriter> bulk_;  // For a root's first file, until something reads it.
  bool written_ = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_
