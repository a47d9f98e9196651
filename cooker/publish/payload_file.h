// The `.data` file of one kind of resource, and the rows that point into it.

#ifndef CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_
#define CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "cooker/link/linked.h"
#include "cooker/publish/root_state.h"
#include "index/root_table.h"

namespace content {

// Streams a payload from the store. DataLoss if it is damaged there.
using ReadStored = std::function<absl::Status(const PayloadSource& source, const ChunkSink& sink)>;

// A payload on its way into a data file, at a place where no published generation looks.
struct PayloadCopy {
  PayloadSource source;
  std::shared_ptr<const File> file;
  uint64_t offset = 0;
  absl::Status status = absl::UnknownError("it has not been copied");

  // For any thread.
  void Run(const ReadStored& read);
};

class PayloadFile {
 public:
  PayloadFile(std::string folder, ResourceKind kind, RootState& root)
      : folder_(std::move(folder)), kind_(kind), root_(root), state_(root.data[kind]) {}

  // Opens the file that the state names, if any. NotFound when it is gone.
  absl::Status Open();

  // Whether it is there with every payload right. It is read only if someone else wrote to it.
  bool IsSound(const RootTable& table);

  // Sets room aside for each, if need be in a new file. Every copy must come back to Add.
  absl::Status Reserve(RootTable& table, const std::vector<PayloadSource>& sources,
                       std::vector<PayloadCopy>& copies);
  // Adds a row with no users, unless the copy failed or its file has since been replaced.
  std::optional<RowId> Add(RootTable& table, const PayloadCopy& copy);
  void Remove(RootTable& table, const RowRecord& row);

  // Makes it ready to publish, and adds what must be synced for that to `unsynced`.
  absl::Status Seal(RootTable& table, std::set<std::string>& unsynced);

  // Starts again with no file and no rows.
  void Clear();

  std::string path() const;
  const std::shared_ptr<const File>& file() const { return file_; }

 private:
  absl::Status Compact(RootTable& table);
  uint64_t TakeRoom(uint64_t size);

  std::string folder_;
  ResourceKind kind_;
  const RootState& root_;
  DataState& state_;
  std::shared_ptr<const File> file_;
  size_t copies_out_ = 0;
  bool written_ = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_PAYLOAD_FILE_H_
