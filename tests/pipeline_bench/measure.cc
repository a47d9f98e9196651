#include "tests/pipeline_bench/measure.h"

#include <algorithm>
#include <chrono>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

namespace content {

void Require(const absl::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "bench: %s\n", status.ToString().c_str());
  std::exit(1);
}

std::string RunOrDie(const std::vector<std::string>& command) {
  const Finished finished = RunToEnd(command);
  if (finished.exit_code != 0)
    Require(absl::UnknownError(Cat(Join(command, " "), ": ", finished.output)));
  return finished.output;
}

std::string Bench::Cook(const std::string& project, bool leniently) const {
  const std::vector<std::string> command = {contentctl, "--project", project, "cook"};
  if (!leniently) return RunOrDie(command);
  const Finished finished = RunToEnd(command);
  if (finished.exit_code > 1) Require(absl::UnknownError(finished.output));
  return finished.output;
}

void Bench::ExcludeFailing(const std::string& project) const {
  std::string excluded;
  const Json status = Require(
      ParseJson(RunToEnd({contentctl, "--project", project, "status", "--json"}, false).output));
  for (const Json& source : status.Find("failing")->items)
    excluded += QuoteJson(source.string.substr(source.string.find('/'))) + ",";
  Save(project + "/content.toml", Cat("exclude = [", excluded, "]\n"));
}

std::unique_ptr<Process> Bench::StartDaemon(const std::string& project) const {
  auto daemon = std::make_unique<Process>(std::vector<std::string>{contentd, "--project", project});
  if (!daemon->ReadLineWith("listening on")) Require(absl::UnknownError("contentd did not start"));
  daemon->IgnoreRest();
  return daemon;
}

void Save(const std::string& path, std::string_view bytes) {
  Require(MakeFolders(DirName(path)));
  Require(WriteFile(path, bytes));
}

void CopyInto(const std::string& from, const std::string& to) {
  Require(MakeFolders(to));
  RunOrDie({"cp", "-r", "--no-preserve=mode", from + "/.", to});
}

double Seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Percentile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values.at(static_cast<size_t>(share * static_cast<double>(values.size())));
}

std::pair<double, double> Race(int runs, const std::function<double()>& ours,
                               const std::function<double()>& peer) {
  std::vector<double> our_times(runs);
  std::vector<double> peer_times(runs);
  for (int run = 0; run < runs; ++run) {
    our_times[run] = ours();
    peer_times[run] = peer();
  }
  return {Percentile(our_times, 0.5), Percentile(peer_times, 0.5)};
}

void WriteNinjaFile(const std::string& project, const std::vector<NinjaRule>& rules,
                    bool as_built) {
  std::string text;
  for (size_t rule = 0; rule < rules.size(); ++rule) {
    // A generator's outputs need no entry in Ninja's log, which also spares Ninja reading one.
    text += Cat("rule r", rule, "\n  command = ", rules[rule].command,
                as_built ? "\n  generator = 1\n" : "\n");
    for (const std::string& source : rules[rule].sources) {
      const std::string output = Cat("out/", source, ".glb");
      text += absl::StrReplaceAll(Cat("build\t", output, ":\tr", rule, "\tassets/", source, "\n"),
                                  {{" ", "$ "}, {"\t", " "}});
      if (as_built) Save(JoinPath(project, output), "");
    }
  }
  Save(JoinPath(project, "build.ninja"), text);
}

double CpuSeconds(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  clock_getcpuclockid(process, &clock);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

void AwaitIdle(const Process& daemon) {
  for (double last = -1;
       CpuSeconds(daemon.pid()) - std::exchange(last, CpuSeconds(daemon.pid())) > 0.002;)
    sleep(1);
}

void PrintBusiestThread(const std::string& work, const Process& daemon) {
  double busiest = 0;
  double total = CpuSeconds(daemon.pid());
  for (const FolderEntry& thread : Require(ListFolder(Cat("/proc/", daemon.pid(), "/task")))) {
    const std::string folder = Cat("/proc/", daemon.pid(), "/task/", thread.name);
    double nanoseconds = 0;
    std::string name;
    std::ifstream(folder + "/schedstat") >> nanoseconds;
    std::ifstream(folder + "/comm") >> name;
    if (name == "scheduler") busiest = std::max(busiest, nanoseconds / 1e9);
    std::ifstream children(folder + "/children");
    for (pid_t worker = 0; children >> worker;) total += CpuSeconds(worker);
  }
  PrintTimes("The scheduler's CPU time in a cold cook of " + work, busiest,
             "that of all threads and workers", total, "≤ 0.15");
}

std::string Duration(double seconds) {
  return seconds < 1 ? absl::StrFormat("%.3g ms", seconds * 1000)
                     : absl::StrFormat("%.3g s", seconds);
}

void PrintRow(const std::string& work, const std::string& ours, const std::string& peer,
              const std::string& ratio, const std::string& target) {
  std::puts(Cat("| ", Join({work, ours, peer, ratio, target}, " | "), " |").c_str());
  std::fflush(stdout);
}

void PrintTimes(const std::string& work, double ours, const std::string& peer, double theirs,
                const std::string& target) {
  PrintRow(work, Duration(ours), Cat(peer, ": ", Duration(theirs)),
           absl::StrFormat("%.2f", ours / theirs), target);
}

}  // namespace content
