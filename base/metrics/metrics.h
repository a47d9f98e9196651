// The process's metrics, for Prometheus. Thread-safe.

#ifndef CONTENT_BASE_METRICS_METRICS_H_
#define CONTENT_BASE_METRICS_METRICS_H_

#include <cstdint>
#include <string>

namespace content {

enum class Counter : uint8_t {
  kJobFromStore,
  kJobFromTeam,
  kJobRunByTeam,
  kJobRun,
  kJobFailed,
  kLookUpHit,
  kLookUpMiss,
  kBytesSent,
  kBytesReceived,
  kRefusal,
};
enum class Level : uint8_t { kQueue, kCalls, kClients };
enum class Timing : uint8_t { kJob, kSaveToPublish };

void Count(Counter counter, uint64_t amount = 1);
void SetLevel(Level level, size_t value);
void Observe(Timing timing, double seconds);

// In Prometheus's text format.
std::string MetricsText();

}  // namespace content

#endif  // CONTENT_BASE_METRICS_METRICS_H_
