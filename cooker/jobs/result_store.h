// content/store: job results, embedded images and the outputs of commands, in files named by
// content.
//
// Nothing here is synced and everything is checked as it is read, so any damage is a miss. An
// import finds its inputs as it runs, so a look-up has two steps: the job gives the lists of names
// that earlier runs read, and the hashes that those files have now give the result. Thread-safe.

#ifndef CONTENT_COOKER_JOBS_RESULT_STORE_H_
#define CONTENT_COOKER_JOBS_RESULT_STORE_H_

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "base/file_system.h"
#include "cooker/contract/job.h"
#include "cooker/jobs/team.h"

namespace content {

// The failure of a job whose source has gone from the store.
inline absl::Status LostBlob() {
  return absl::NotFoundError("what an earlier job made is missing from the store");
}

class ResultStore {
 public:
  explicit ResultStore(std::string folder) : folder_(std::move(folder)) {}

  // Keeps whatever one job finds or writes from being collected, until its link is recorded. For
  // one thread at a time.
  class Hold {
   public:
    explicit Hold(ResultStore& store) : store_(store) {}
    Hold(const Hold&) = delete;
    ~Hold();
    void Add(const Hash128& id);

   private:
    ResultStore& store_;
    std::vector<std::string> names_;
  };

  using HashInput = std::function<Hash128(const std::string& name)>;
  std::optional<JobResult> Find(const Job& job, const HashInput& hash_input, Hold& hold) const;
  // Nothing if that file is gone, or is no result.
  std::optional<JobResult> Read(const Hash128& id) const;
  // With no `read_payload`, the payloads hold their bytes.
  absl::StatusOr<JobResult> Save(const Job& job, const RecordedInputs& inputs,
                                 const ImportResult& imported, Hold& hold,
                                 const ReadPayload& read_payload = nullptr);

  // Saves a file of any size as a raw asset, a piece at a time. If it `is_source`, the job gets the
  // hash of what was really read.
  absl::StatusOr<JobResult> SaveFile(Job& job, const RecordedInputs& inputs,
                                     const std::string& path, const Diagnostics& diagnostics,
                                     Hold& hold, bool is_source = false);

  // Saves those files of a folder as blobs, a piece at a time. Their names are the findings.
  absl::StatusOr<JobResult> SaveFiles(const Job& job, const RecordedInputs& inputs,
                                      const std::string& folder,
                                      const std::vector<std::string>& names,
                                      const Diagnostics& diagnostics, Hold& hold);

  // DataLoss if it is not there as it was saved, which shows only after `sink` has had it.
  absl::Status StreamPayload(const Hash128& result, const StoredPayload& payload,
                             const ChunkSink& sink) const;
  std::optional<std::string> ReadBlob(const Hash128& hash) const;
  std::string PathOf(const Hash128& id) const;
  uint64_t SizeOfBlob(const Hash128& hash) const;
  void Discard(const Hash128& id);

  // Marks a file as used until now, so that it is among the last to be collected.
  void Release(const Hash128& id) const;

  // Bytes saved since the last call.
  uint64_t TakeGrowth() { return growth_.exchange(0); }

  struct Collected {
    uint64_t freed = 0;
    uint64_t unused = 0;  // What is left beside the files in use.
  };
  // Removes files that are neither in `used` nor held, oldest first, until at most `keep` bytes of
  // them are left.
  absl::StatusOr<Collected> Collect(const std::set<Hash128>& used, uint64_t keep,
                                    bool dry_run) const;

  // The files that finding and linking a result needs.
  static std::vector<Hash128> FilesOf(const Job& job, const JobResult& result);

 private:
  std::optional<std::string> ReadHead(const Hash128& id) const;
  std::vector<std::vector<std::string>> InputLists(const Job& job) const;
  absl::Status Write(const Hash128& id, std::string_view bytes, Hold& hold);
  // `fill` gives the file's id.
  absl::Status Write(const Hash128& near,
                     const std::function<absl::StatusOr<Hash128>(const File&)>& fill, Hold& hold);
  absl::StatusOr<Hash128> SaveBlob(const std::string& path, Hold& hold);
  absl::Status RememberInputs(const Job& job, const RecordedInputs& inputs, Hold& hold);

  const std::string folder_;
  mutable std::mutex mutex_;         // Guards the next one.
  std::map<std::string, int> held_;  // How many holds each file has, by its name.
  std::atomic<uint64_t> growth_ = 0;
  std::atomic<uint64_t> next_temporary_ = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_RESULT_STORE_H_
