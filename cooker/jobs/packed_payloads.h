// The payloads that wait in memory, as they came from the team, for link to put them in a root.
// Each is here for as long as anyone holds its result. Thread-safe.

#ifndef CONTENT_COOKER_JOBS_PACKED_PAYLOADS_H_
#define CONTENT_COOKER_JOBS_PACKED_PAYLOADS_H_

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "cooker/jobs/job.h"

namespace content {

class PackedPayloads {
 public:
  // Null if too much is waiting already, or the result is barred.
  std::shared_ptr<const PackedPayload> Hold(const Hash128& result, const PackedPayload& payload);
  std::shared_ptr<const PackedPayload> Find(const Hash128& result) const;
  // For a result whose payload could not be had when it was needed.
  void Bar(const Hash128& result);

 private:
  mutable std::mutex mutex_;  // Guards the rest.
  std::map<Hash128, std::weak_ptr<const PackedPayload>> held_;
  std::set<Hash128> barred_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_PACKED_PAYLOADS_H_
