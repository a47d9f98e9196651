// content/store: job results and embedded images, in files named by content.
//
// Nothing here is synced and everything is checked as it is read, so any damage is a miss. An
// import finds its inputs as it runs, so a look-up has two steps: the job gives the lists of names
// that earlier runs read, and the hashes that those files have now give the result. Thread-safe.
//
// A texture from the team is kept apart from its result, so that it is written once: it waits in
// memory until a root has it, and comes here when that root drops it.

#ifndef CONTENT_COOKER_JOBS_RESULT_STORE_H_
#define CONTENT_COOKER_JOBS_RESULT_STORE_H_

#include <atomic>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "base/file_system.h"
#include "cooker/jobs/job.h"
#include "cooker/jobs/packed_payloads.h"
#include "cooker/jobs/team.h"

namespace content {

class ResultStore {
 public:
  explicit ResultStore(std::string folder) : folder_(std::move(folder)) {}

  using HashInput = std::function<Hash128(const std::string& name)>;
  std::optional<JobResult> Find(const Job& job, const HashInput& hash_input) const;
  absl::StatusOr<JobResult> Save(const Job& job, const RecordedInputs& inputs,
                                 const ImportResult& imported);
  absl::StatusOr<JobResult> Save(const Job& job, const RecordedInputs& inputs,
                                 const Team::Result& shared);
  // Takes in a payload that was kept apart. A failure only makes a later look-up miss.
  void SavePayload(const Hash128& identity, const StreamBytes& stream);

  // Saves a file of any size as a raw asset, a piece at a time. If it `is_source`, the job gets the
  // hash of what was really read.
  absl::StatusOr<JobResult> SaveFile(Job& job, const RecordedInputs& inputs,
                                     const std::string& path, const Diagnostics& diagnostics,
                                     bool is_source = false);

  // DataLoss if it is not there as it was saved, which shows only after `sink` has had it.
  absl::Status StreamPayload(const Hash128& result, const StoredPayload& payload,
                             const ChunkSink& sink) const;
  std::optional<std::string> ReadBlob(const Hash128& hash) const;
  // It is saved whole the next time.
  void Discard(const Hash128& id);

  // Marks a file as used until now, so that it is among the last to be collected.
  void Release(const Hash128& id) const;

  // Bytes saved since the last call.
  uint64_t TakeGrowth() { return growth_.exchange(0); }

  struct Collected {
    uint64_t freed = 0;
    uint64_t unused = 0;  // What is left beside the files in use.
  };
  // Removes files not in `used`, oldest first, until at most `keep` bytes of them are left.
  absl::StatusOr<Collected> Collect(const std::set<Hash128>& used, uint64_t keep,
                                    bool dry_run) const;

  // The files that finding and linking a result needs.
  static std::vector<Hash128> FilesOf(const Job& job, const JobResult& result);

 private:
  std::string PathOf(const Hash128& id) const;
  std::optional<std::string> ReadHead(const Hash128& id) const;
  std::vector<std::vector<std::string>> InputLists(const Job& job) const;
  // Leaves the payloads to `result` if it has any already.
  absl::StatusOr<JobResult> Save(const Job& job, JobResult result, const ImportResult& imported,
                                 const ReadPayload& read_payload);
  absl::Status StreamUnchecked(const Hash128& result, const StoredPayload& payload,
                               const ChunkSink& sink) const;
  absl::Status Write(const Hash128& id, std::string_view bytes);
  absl::Status WriteStream(const Hash128& id, const StreamBytes& stream);
  // `fill` gives the file's id.
  absl::Status Write(const Hash128& near,
                     const std::function<absl::StatusOr<Hash128>(const File&)>& fill);
  absl::Status RememberInputs(const Job& job, const RecordedInputs& inputs);

  std::string folder_;
  PackedPayloads packed_;
  std::atomic<uint64_t> growth_ = 0;
  std::atomic<uint64_t> next_temporary_ = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_RESULT_STORE_H_
