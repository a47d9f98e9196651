// A daemon at work: generated projects of each size, and large payloads.

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <list>
#include <random>

#include "absl/strings/str_format.h"
#include "base/archive.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "client/channel.h"
#include "client/client.h"
#include "client/grpc_status.h"
#include "content/v1/content.grpc.pb.h"
#include "format/descriptor.h"
#include "tests/pipeline_bench/bare_server.h"
#include "tests/pipeline_bench/generator.h"
#include "tests/pipeline_bench/measure.h"

namespace content {
namespace {

using Stub = v1::ContentService::Stub;

struct BareServer {
  explicit BareServer(const Bench& bench)
      : process({"/proc/self/exe", kBareServerFlag, Cat("unix:", bench.scratch, "/bare.sock")}) {
    process.ReadLineWith("listening");
    stub = v1::ContentService::NewStub(
        ChannelToAddress(Cat("unix:", bench.scratch, "/bare.sock")).grpc);
  }

  Process process;
  std::unique_ptr<Stub> stub;
};

template <class Request, class Response>
double TimeCall(Stub& stub,
                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
  return Seconds([&] {
    grpc::ClientContext context;
    Response response;
    Require(FromWire((stub.*method)(&context, request, &response)));
  });
}

// A line of /proc/PID/status.
double Megabytes(const Process& process, const std::string& field) {
  std::ifstream status(Cat("/proc/", process.pid(), "/status"));
  for (std::string word; status >> word && word != field + ":";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

std::string Noise(uint64_t seed, size_t size) {
  std::mt19937_64 random(seed);
  std::vector<uint64_t> words(size / sizeof(uint64_t));
  std::generate(words.begin(), words.end(), std::ref(random));
  return std::string(AsBytes(words));
}

std::string Thousands(int count) {
  return count < 1000 ? Cat(count)
                      : Cat(Thousands(count / 1000), absl::StrFormat(",%03d", count % 1000));
}

// One generated project, cooked.
class ScaleBench {
 public:
  ScaleBench(const Bench& bench, const ProjectShape& shape)
      : bench_(bench),
        project_(Generate(Cat(bench.scratch, "/", shape.sources, shape.one_folder ? "-flat" : "",
                              "-", shape.seed),
                          shape)),
        size_(Thousands(shape.sources) + (shape.one_folder ? " in one folder" : "")),
        sources_(shape.sources) {
    sync();
  }

  double CookPerSource() const {
    return Seconds([&] { bench_.Cook(project_.root); }) / sources_;
  }

  void PreparePeers() const {
    WriteNinjaFile(project_.root,
                   {{"gltfpack -i $in -o $out", project_.models}, {"cp $in $out", project_.others}},
                   true);
    Save(project_.root + "/.gitignore", "/out\n/build.ninja\n/.ninja_log\n");
    Git({"init", "--quiet"});
    // The index is all that status compares files with, so they need not be stored.
    RunOrDie({"sh", "-c",
              "cd \"$0\" && git ls-files -oz --exclude-standard | git update-index --add "
              "--info-only -z --stdin &&"
              "git update-ref HEAD $(git -c user.name=b -c user.email=b commit-tree -m b $(git "
              "write-tree --missing-ok))",
              project_.root});
    sync();
  }

  void RaceNoOp() const {
    const auto cook = [&] { return Seconds([&] { bench_.Cook(project_.root); }); };
    const auto [ours, git] = Race(9, cook, [&] { return GitStatus(); });
    PrintTimes("`cook` with nothing changed and no daemon, at " + size_, ours, "`git status`", git,
               "≤ 2");
    const auto [again, ninja] = Race(5, cook, [&] { return Ninja(); });
    PrintTimes("The same", again, "Ninja", ninja, "< 1");
  }

  void RaceStart() const {
    const auto start = [&] {
      std::unique_ptr<Process> daemon;
      const double seconds = Seconds([&] {
        daemon = bench_.StartDaemon(project_.root);
        Require(Require(Connect().Open())->Find(CookedPath(project_.models[0], ".model")));
      });
      AwaitIdle(*daemon);
      daemon->Stop(SIGTERM);
      return seconds;
    };
    const auto [ours, git] = Race(3, start, [&] { return GitStatus(); });
    PrintTimes("Daemon start to first answer, at " + size_, ours, "`git status`", git, "≤ 1");
  }

  void AddPayloads(int gigabytes) {
    for (int i = 0; i < gigabytes * 16; ++i)
      Save(Cat(project_.root, "/assets/music/", i, ".ogg"), Noise(i, 64 << 20));
    size_ += Cat(", with ", gigabytes, " GB of payloads");
  }

  void CookInDaemon() {
    daemon_ = bench_.StartDaemon(project_.root);
    Require(Connect().Open(Client::Wait::kForSaves));
    PrintBusiestThread(size_, *daemon_);
  }

  void StartDaemon() {
    daemon_ = bench_.StartDaemon(project_.root);
    Require(Connect().Open(Client::Wait::kForSaves));
    AwaitIdle(*daemon_);
    sync();
  }

  // Gives the seconds of ours.
  double RaceSave(const std::string& target) {
    const Client client = Connect();
    const auto changes = client.Subscribe(Require(client.Open())->generation());
    const auto save = [&] { return TimeSave(client, *changes); };
    const auto [ours, ninja] = Race(21, save, [&] { return Ninja(); });
    PrintTimes("From a save to a client holding the new bytes, at " + size_, ours,
               "Ninja, gltfpack", ninja, target);
    return ours;
  }

  // For a project so large that the peers' files would not fit beside it.
  void MeasureAlone() {
    const auto print = [&](const std::string& work, double seconds) {
      PrintRow(Cat(work, ", at ", size_), Duration(seconds), "", "", "");
    };
    bench_.Cook(project_.root);
    print("`cook` with nothing changed and no daemon",
          Seconds([&] { bench_.Cook(project_.root); }));
    print("Daemon start to first answer", Seconds([&] {
            daemon_ = bench_.StartDaemon(project_.root);
            Require(Require(Connect().Open())->Find(CookedPath(project_.models[0], ".model")));
          }));
    const Client client = Connect();
    const auto changes =
        client.Subscribe(Require(client.Open(Client::Wait::kForSaves))->generation());
    AwaitIdle(*daemon_);
    sync();
    std::vector<double> saves(21);
    for (double& seconds : saves) seconds = TimeSave(client, *changes);
    print("From a save to a client holding the new bytes", Percentile(saves, 0.5));
    PrintRow("The daemon's memory, at " + size_ + "; at its peak",
             absl::StrFormat("%.0f MB; %.0f MB", Megabytes(*daemon_, "VmRSS"),
                             Megabytes(*daemon_, "VmHWM")),
             "", "", "");
  }

  void RaceResolve() {
    const BareServer bare(bench_);
    const Channel channel = Require(ChannelToProject(project_.root));
    Stub stub(channel.grpc);
    for (const bool packed : {true, false}) {
      const auto resolve = [&] {
        v1::ResolveRequest request = RandomPaths(1000);
        request.set_packed(packed);
        return TimeCall(stub, &Stub::Resolve, request);
      };
      // Each is timed among its own kind, since an empty call is slower just after a full one.
      const auto median = [](const auto& call) {
        std::vector<double> times(100);
        std::generate(times.begin(), times.end(), call);
        return Percentile(times, 0.5);
      };
      const auto [ours, empty] = Race(
          5, [&] { return median(resolve); },
          [&] { return median([&] { return TimeCall(*bare.stub, &Stub::Unpin, {}); }); });
      PrintTimes(packed ? "Resolving 1,000 random paths to key, GUID and type, at " + size_
                        : "The same, with every field as text",
                 ours, "an empty call", empty, packed ? "≤ 8" : "");
    }
  }

  // The daemon cooks all of it while a client asks for one path each millisecond.
  void RaceResolveUnderLoad() {
    daemon_ = bench_.StartDaemon(project_.root);
    const Channel channel = Require(ChannelToProject(project_.root));
    Stub stub(channel.grpc);
    const auto tail = [&](const std::function<bool(size_t)>& go_on) {
      std::vector<double> times;
      for (; go_on(times.size()); usleep(1000))
        times.push_back(TimeCall(stub, &Stub::Resolve, RandomPaths(1)));
      return Percentile(times, 0.99);
    };
    const auto cooked =
        std::async(std::launch::async, [&] { Require(Connect().Open(Client::Wait::kForSaves)); });
    const double busy = tail([&](size_t /*count*/) {
      return cooked.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    });
    AwaitIdle(*daemon_);
    const auto idle_tail = [&] { return tail([](size_t count) { return count < 5000; }); };
    PrintTimes("99th percentile of a resolve during a cold cook, at " + size_, busy, "when idle",
               idle_tail(), "≤ 3");
    std::list<Process> loops;
    while (loops.size() < CoreCount())
      loops.emplace_back(
          std::vector<std::string>{"nice", "-n", "19", "sh", "-c", "while :; do :; done"});
    PrintTimes("The same", busy, "when idle, with a nice busy loop on each core", idle_tail(), "");
    PrintRow("The daemon's memory after that cook; at its peak",
             absl::StrFormat("%.0f MB; %.0f MB", Megabytes(*daemon_, "VmRSS"),
                             Megabytes(*daemon_, "VmHWM")),
             "", "", "≤ 300 MB");
  }

  void WatchMemory(int edits) {
    const Client client = Connect();
    std::vector<std::string> sizes;
    for (int edit = 0; edit <= edits; ++edit) {
      if (edit % (edits / 4) == 0)
        sizes.push_back(absl::StrFormat("%.0f", Megabytes(*daemon_, "VmRSS")));
      Save(Cat(project_.root, "/assets/", project_.models[random_() % project_.models.size()]),
           MakeTerrain(-++edits_, 6, ""));
      Require(client.Open(Client::Wait::kForSaves));
    }
    PrintRow(Cat("The daemon's memory at each quarter of ", edits, " edits, at ", size_),
             Join(sizes, ", ") + " MB", "", "", "≤ 300 MB, flat");
    AwaitIdle(*daemon_);
    const double before = CpuSeconds(daemon_->pid());
    sleep(10);
    PrintRow("Its CPU time in 10 idle seconds", Duration(CpuSeconds(daemon_->pid()) - before), "",
             "", "none");
  }

 private:
  Client Connect() const { return Require(Client::ConnectToProject(project_.root)); }

  double TimeSave(const Client& client, Subscription& changes) {
    const std::string& model = project_.models[random_() % project_.models.size()];
    const std::string bytes = MakeTerrain(-++edits_, 6, "");
    return Seconds([&] {
      Save(Cat(project_.root, "/assets/", model), bytes);
      const auto content = Require(client.Open(Require(changes.Next()).generation));
      // The new version is the one without a texture.
      if (!Require(LoadModel(*content, CookedPath(model, ".model"))).textures.empty())
        Require(absl::UnknownError("the model is stale"));
    });
  }

  void Git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"git", "-C", project_.root});
    RunOrDie(arguments);
  }
  double GitStatus() const {
    return Seconds([&] { Git({"status"}); });
  }
  double Ninja() const {
    return Seconds([&] { RunOrDie({"ninja", "--quiet", "-j2", "-C", project_.root}); });
  }

  v1::ResolveRequest RandomPaths(int count) {
    v1::ResolveRequest request;
    for (int i = 0; i < count; ++i)
      request.add_names(CookedPath(project_.models[random_() % project_.models.size()], ".model"));
    return request;
  }

  const Bench& bench_;
  GeneratedProject project_;
  std::string size_;
  int sources_;
  std::mt19937 random_{1};
  int edits_ = 0;
  std::unique_ptr<Process> daemon_;
};

double SaveInSmallProject(const Bench& bench, int seed) {
  ScaleBench small(bench, {1000, false, seed});
  small.CookPerSource();
  small.PreparePeers();
  small.StartDaemon();
  return small.RaceSave("≤ 3");
}

void PrintRates(const std::string& work, double gigabytes, std::pair<double, double> seconds,
                const std::string& peer, const std::string& target) {
  PrintRow(work, absl::StrFormat("%.2f GB/s", gigabytes / seconds.first),
           absl::StrFormat("%s: %.2f GB/s", peer, gigabytes / seconds.second),
           absl::StrFormat("%.2f", seconds.second / seconds.first), target);
}
}  // namespace

void BenchSaves(const Bench& bench) { SaveInSmallProject(bench, 1); }

void BenchThreads(const Bench& bench) {
  const std::string project = bench.scratch + "/models";
  for (int i = 0; i < 2030; ++i)
    Save(Cat(project, "/assets/", i / 100, "/", i, ".glb"), MakeTerrain(i, 16, ""));
  sync();
  const auto daemon = bench.StartDaemon(project);
  Require(Require(Client::ConnectToProject(project)).Open(Client::Wait::kForSaves));
  PrintBusiestThread("2,030 distinct GLB", *daemon);
  daemon->Stop(SIGTERM);
  ScaleBench(bench, {bench.largest, false, 3}).CookInDaemon();
}

void BenchHuge(const Bench& bench) {
  ScaleBench huge(bench, {10 * bench.largest});
  PrintRow("Cold cook for each source, at " + Thousands(10 * bench.largest),
           Duration(huge.CookPerSource()), "", "", "");
  huge.MeasureAlone();
}

void BenchLoad(const Bench& bench) {
  ScaleBench(bench, {bench.largest, false, 2}).RaceResolveUnderLoad();
}

void BenchScale(const Bench& bench, bool one_folder) {
  const double middle = ScaleBench(bench, {bench.largest / 10, one_folder}).CookPerSource();
  ScaleBench large(bench, {bench.largest, one_folder});
  PrintTimes(Cat("Cold cook for each source, at ", Thousands(bench.largest),
                 one_folder ? " in one folder" : ""),
             large.CookPerSource(), "at " + Thousands(bench.largest / 10), middle, "≤ 1.2");
  large.PreparePeers();
  large.RaceNoOp();
  large.RaceStart();
  if (!one_folder) large.AddPayloads(2);
  large.StartDaemon();
  const double save = large.RaceSave("≤ 0.15");
  if (one_folder) return;
  PrintTimes("A save at " + Thousands(bench.largest), save, "at 1,000",
             SaveInSmallProject(bench, 2), "≤ 1.2");
  large.RaceResolve();
  large.WatchMemory(bench.largest / 10);
}

void BenchStreams(const Bench& bench) {
  constexpr size_t kSize = size_t{1} << 30;
  const std::string project = bench.scratch + "/stream";
  Save(project + "/assets/film.webm", Noise(1, kSize));
  bench.Cook(project);
  const auto daemon = bench.StartDaemon(project);
  const Client client = Require(Client::ConnectToProject(project));
  const auto content = Require(client.Open(Client::Wait::kForSaves));
  const RowId row =
      Require(ReadReferences(
                  Require(content->ReadDescriptor(Require(content->Find("/Content/film.webm")).key))
                      .view()))
          .rows[0];
  AwaitIdle(*daemon);
  const double memory = Megabytes(*daemon, "VmHWM");

  const BareServer bare(bench);
  const Channel channel = Require(ChannelToProject(project));
  Stub stub(channel.grpc);
  v1::ReadRequest request;
  ToWire(row, request.mutable_resource());
  request.set_length(kSize);
  const auto stream = [&](Stub& from) {
    return Seconds([&] {
      grpc::ClientContext context;
      const auto reader = from.Read(&context, request);
      for (v1::ReadResponse chunk; reader->Read(&chunk);) {
      }
      Require(FromWire(reader->Finish()));
    });
  };
  PrintRates("Streaming 1 GiB over gRPC", kSize / 1e9,
             Race(
                 9, [&] { return stream(stub); }, [&] { return stream(*bare.stub); }),
             "a constant buffer", "≥ 0.85");
  PrintRow("The daemon's peak memory before and after",
           absl::StrFormat("%.0f MB, %.0f MB", memory, Megabytes(*daemon, "VmHWM")), "", "",
           "flat");

  // Both hash what they get, and ours maps the file afresh each time.
  const auto mapped = [&] {
    return Seconds([&] { Hasher().Add(Require(Require(client.Open())->ReadPayload(row)).view()); });
  };
  const auto read = [&] {
    return Seconds([&] { Require(HashFile(project + "/assets/film.webm")); });
  };
  PrintRates("Reading it through the client", kSize / 1e9, Race(9, mapped, read), "`read`, cached",
             "≥ 1");
}

}  // namespace content
