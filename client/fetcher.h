// Reads from a source that may be slow or away, such as a daemon. It has a thread of its own, so no
// worker ever waits for one, and it asks for all that is waiting at once.

#ifndef CONTENT_CLIENT_FETCHER_H_
#define CONTENT_CLIENT_FETCHER_H_

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "client/asset_reading.h"
#include "client/call_limits.h"
#include "client/priority_queue.h"
#include "client/workers.h"

namespace content {

class Fetcher {
 public:
  // These run on its thread.
  using Found = std::function<void(absl::StatusOr<std::optional<AssetKey>> key)>;
  using Fetched = std::function<void(absl::StatusOr<AssetReading> supplied)>;

  // A job fails once the source has been away for `patience`, counted from no earlier than the job.
  Fetcher(std::shared_ptr<const Container> container, std::chrono::milliseconds patience,
          Workers& workers);
  // Cancels the call that it is in.
  ~Fetcher();

  // What has not been given yet comes from this one, or from a call that has begun.
  void Use(std::shared_ptr<const Container> container);

  void Find(WorkTicket ticket, std::string name, Found found);
  void Fetch(WorkTicket ticket, ReadOrder order, bool with_needs, Fetched fetched);

 private:
  using Clock = std::chrono::steady_clock;
  enum Stage : uint8_t { kName, kDescriptor, kPayloads, kStageCount };

  struct Job {
    Clock::time_point since = Clock::now();
    std::optional<Clock::time_point> failing_since;
    bool goes_alone = false;  // After a failure that may be of another job in its batch.
    bool with_needs = false;
    std::string name;
    Found found;
    ReadOrder order;
    Fetched fetched;
    std::optional<AssetReading> reading;
    uint64_t read_from = 0;  // Which container that is of.
  };
  using Entry = PriorityQueue<Job>::Entry;
  using Batch = std::vector<Entry>;

  void Push(Stage stage, Entry entry);
  void Run();
  std::optional<Stage> Take(Batch& batch, std::shared_ptr<const Container>& container);
  // These leave in the batch the jobs that they could not do.
  static absl::Status FindNames(const Container& container, Batch& batch);
  absl::Status ReadDescriptors(const Container& container, const BatchReader& reader, Batch& batch);
  absl::Status ReadPayloads(const BatchReader& reader, Batch& batch);
  void Begin(const BatchReader& reader, Entry entry, AssetParts parts);
  void AfterFailure(Stage stage, const absl::Status& status, Clock::time_point started,
                    Batch& batch);
  void GiveUpOverdue(const absl::Status& status);
  static void Fail(Job& job, const absl::Status& status);
  static void TakeBatch(PriorityQueue<Job>& queue, Batch& batch);
  Clock::time_point LastMoment(const Job& job) const;

  const std::chrono::milliseconds patience_;
  Workers& workers_;
  CallLimits limits_;

  // Only its thread uses these.
  uint64_t in_use_ = 0;
  std::optional<Clock::time_point> away_since_;
  std::map<AssetKey, AssetParts> ahead_;  // What came as others' needs, and is yet to be asked for.
  size_t ahead_bytes_ = 0;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable wake_;
  bool stop_ = false;
  std::shared_ptr<const Container> container_;
  uint64_t containers_ = 0;  // How often that has changed.
  std::array<PriorityQueue<Job>, kStageCount> queues_;
  std::thread thread_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_FETCHER_H_
