// What the parts of the benchmark share. Any failure ends the program.

#ifndef CONTENT_TESTS_PIPELINE_BENCH_MEASURE_H_
#define CONTENT_TESTS_PIPELINE_BENCH_MEASURE_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tests/support/process.h"

namespace content {

struct Bench {
  std::string contentd;
  std::string contentctl;
  std::string corpus;
  std::string scratch;  // On the disk to measure.
  int largest = 100'000;

  // Gives what it printed. Errors in the content are allowed only `leniently`.
  std::string Cook(const std::string& project, bool leniently = false) const;
  // An export or a pak holds nothing that has an error.
  void ExcludeFailing(const std::string& project) const;
  std::unique_ptr<Process> StartDaemon(const std::string& project) const;
};

void Require(const absl::Status& status);
template <class T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

std::string RunOrDie(const std::vector<std::string>& command);
void Save(const std::string& path, std::string_view bytes);
// Copies a folder's content, and makes the copy writable.
void CopyInto(const std::string& from, const std::string& to);

double Seconds(const std::function<void()>& work);
double Percentile(std::vector<double> values, double share);

// Runs them by turns, so that both meet the same noise. Each gives its seconds. Returns the
// medians.
std::pair<double, double> Race(int runs, const std::function<double()>& ours,
                               const std::function<double()>& peer);

// Writes a Ninja file that makes a file in out/ from each source, by a command with $in and $out.
struct NinjaRule {
  std::string command;
  std::vector<std::string> sources;  // Relative to assets/.
};
// With `as_built`, it also writes outputs that Ninja takes as up to date.
void WriteNinjaFile(const std::string& project, const std::vector<NinjaRule>& rules, bool as_built);

std::string Duration(double seconds);
void PrintRow(const std::string& work, const std::string& ours, const std::string& peer,
              const std::string& ratio, const std::string& target);
void PrintTimes(const std::string& work, double ours, const std::string& peer, double theirs,
                const std::string& target);

double CpuSeconds(pid_t process);
void AwaitIdle(const Process& daemon);
// Of a daemon that has only cooked. All other threads are of pools, which grow with the cores.
void PrintBusiestThread(const std::string& work, const Process& daemon);

// The parts.
void BenchThreads(const Bench& bench);
void BenchLargeSaves(const Bench& bench);
void BenchHuge(const Bench& bench);
void BenchKits(const Bench& bench);
void BenchGrowth(const Bench& bench);
void BenchCorpus(const Bench& bench);
void BenchTeam(const Bench& bench);
void BenchPaks(const Bench& bench);
void BenchLoader(const Bench& bench);
void BenchSaves(const Bench& bench);
void BenchLoad(const Bench& bench);
void BenchScale(const Bench& bench, bool one_folder);
void BenchStreams(const Bench& bench);

}  // namespace content

#endif  // CONTENT_TESTS_PIPELINE_BENCH_MEASURE_H_
