#include "base/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <vector>

namespace content {
namespace {

// Each list is in the order of its enum.
struct Meters {
  Meters() {
    AddCounters("jobs", "Jobs, by where the result came from.", "result",
                {"store", "team_store", "team_cooked", "cooked", "failed"});
    AddCounters("lookups", "Workstations' look-ups that ended at this cook server.", "result",
                {"hit", "miss"});
    AddCounters("bytes", "Bytes of descriptors, payloads and blobs.", "direction",
                {"sent", "received"});
    counters.push_back(&prometheus::BuildCounter()
                            .Name("contentd_refusals_total")
                            .Help("Calls refused for their token, or at a limit.")
                            .Register(registry)
                            .Add({}));
    AddGauge("queue", "Sources that wait to be cooked, or a cook server's jobs in progress.");
    AddGauge("calls", "gRPC calls in progress.");
    AddGauge("clients", "Clients that follow changes.");
    AddHistogram("job_seconds", "The time of each job that an importer ran for.");
    AddHistogram("save_to_publish_seconds",
                 "From seeing a change to publishing all that came of it.");
  }

  void AddCounters(const std::string& name, const char* help, const char* label,
                   const std::vector<const char*>& values) {
    auto& family = prometheus::BuildCounter()
                       .Name("contentd_" + name + "_total")
                       .Help(help)
                       .Register(registry);
    for (const char* value : values) counters.push_back(&family.Add({{label, value}}));
  }

  void AddGauge(const std::string& name, const char* help) {
    gauges.push_back(
        &prometheus::BuildGauge().Name("contentd_" + name).Help(help).Register(registry).Add({}));
  }

  void AddHistogram(const std::string& name, const char* help) {
    const std::vector<double> buckets = {0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100};
    histograms.push_back(&prometheus::BuildHistogram()
                              .Name("contentd_" + name)
                              .Help(help)
                              .Register(registry)
                              .Add({}, buckets));
  }

  prometheus::Registry registry;
  std::vector<prometheus::Counter*> counters;
  std::vector<prometheus::Gauge*> gauges;
  std::vector<prometheus::Histogram*> histograms;
};

Meters& TheMeters() {
  static auto* const meters = new Meters;
  return *meters;
}
}  // namespace

void Count(Counter counter, uint64_t amount) {
  TheMeters().counters[static_cast<size_t>(counter)]->Increment(static_cast<double>(amount));
}

void SetLevel(Level level, size_t value) {
  TheMeters().gauges[static_cast<size_t>(level)]->Set(static_cast<double>(value));
}

void Observe(Timing timing, double seconds) {
  TheMeters().histograms[static_cast<size_t>(timing)]->Observe(seconds);
}

std::string MetricsText() {
  return prometheus::TextSerializer().Serialize(TheMeters().registry.Collect());
}

}  // namespace content
