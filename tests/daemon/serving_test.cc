#include <grpcpp/grpcpp.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <random>

#include "base/folder_events.h"
#include "base/text.h"
#include "container/loose_root.h"
#include "container/validate.h"
#include "content/v1/content.grpc.pb.h"
#include "format/game_data.h"
#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> PathsOf(const std::vector<AssetInfo>& assets) {
  std::vector<std::string> paths;
  paths.reserve(assets.size());
  for (const AssetInfo& asset : assets) paths.push_back(asset.path.str());
  return paths;
}

class ServingTest : public testing::Test, public ScratchProject {
 protected:
  // Longer than a socket's address can be.
  ServingTest() : ScratchProject(std::string(150, 'x')) { Write("assets/a.gltf", MakeGltf(1)); }

  void SaveAndPublish(const RunningDaemon& daemon, int first_shape, int count, int triangles = 1) {
    for (int shape = first_shape; shape < first_shape + count; ++shape) {
      Write("assets/a.gltf", MakeGltf({.parts = {{"Body", shape}}, .triangles = triangles}));
      daemon.CatchUp();
    }
  }
};

TEST_F(ServingTest, OnlyItsUserCanOpenTheSocket) {
  const RunningDaemon daemon(*this);
  EXPECT_EQ(Must(Stat(Path(kSocketPath))).permissions, 0600);
  EXPECT_THAT(Must(ValidateContent(*daemon.CatchUp())), IsEmpty());
}

TEST_F(ServingTest, TheDaemonAndItsRootAnswerAlike) {
  Generate(60, 1);
  const RunningDaemon daemon(*this);
  const auto served = daemon.CatchUp();
  const auto root = Must(LooseRoot::Mount(live_root()));
  EXPECT_EQ(PathsOf(Must(served->ListAll({.limit = 7})).assets), AssetPaths());
  EXPECT_THAT(Must(served->ListAll({.prefix = "/Content", .recursive = false, .limit = 1})).folders,
              ElementsAre("/Content/a.parts/", "/Content/props/", "/Content/textures/"));
  for (const char* name :
       {"/Content/props/area0/room0/prop3.model", "/Content/textures/set0/image1.tex"}) {
    for (const ClosureQuery query :
         {ClosureQuery{false, false}, {false, true}, {true, false}, {true, true}}) {
      const AssetKey key = Must(root->Find(name)).key;
      EXPECT_EQ(PathsOf(Must(served->Closure(key, query))),
                PathsOf(Must(root->Closure(key, query))));
    }
  }
}

TEST_F(ServingTest, APinnedGenerationOutlastsCompactionAndAnUnpinnedOneGoes) {
  const RunningDaemon daemon(*this);
  auto pinned = daemon.CatchUp();
  const GenerationId first = pinned->generation();
  SaveAndPublish(daemon, 2, 12, 20'000);
  EXPECT_EQ(ReachOf(*pinned, "/Content/a.model"), 2);
  pinned.reset();
  EXPECT_TRUE(absl::IsFailedPrecondition(daemon.client().Open(first).status()));
}

TEST_F(ServingTest, APinThatIsNotRenewedExpires) {
  RunningDaemon daemon(*this);
  const GenerationId first = daemon.CatchUp()->generation();
  Leases& leases = daemon.server().leases();
  const uint64_t pin = Must(
      leases.Pin(Must(daemon.server().cooker().TimelineOf(""))->Newest(), std::chrono::hours(1)));
  SaveAndPublish(daemon, 2, 10);
  leases.Expire();
  EXPECT_TRUE(daemon.client().Open(first).ok());
  leases.Renew(pin, {});
  leases.Expire();
  EXPECT_FALSE(daemon.client().Open(first).ok());
}

TEST_F(ServingTest, ASubscriberResumesAcrossARestartOrIsToldToStartAfresh) {
  std::optional<RunningDaemon> daemon(std::in_place, *this);
  const GenerationId first = daemon->CatchUp()->generation();
  Write("assets/b.gltf", MakeGltf(2));
  Remove("assets/a.gltf");
  daemon.reset();
  Cook();
  daemon.emplace(*this);
  const Change change = Must(daemon->client().Subscribe(first)->Next());
  EXPECT_FALSE(change.start_afresh);
  EXPECT_THAT(PathsOf(change.changed), testing::Contains("/Content/b.model"));
  EXPECT_TRUE(
      Must(daemon->client().Subscribe({first.number, first.history + 1})->Next()).start_afresh);
  SaveAndPublish(*daemon, 3, 70);
  EXPECT_TRUE(Must(daemon->client().Subscribe(first)->Next()).start_afresh);
}

TEST_F(ServingTest, AClientThatStopsReadingHoldsUpNothingAndIsCutOff) {
  DaemonOptions options = RunningDaemon::Automatic();
  options.server.longest_stall = {};
  Write("assets/big.gltf", MakeGltf({.triangles = 400'000}));
  RunningDaemon daemon(*this, options);
  const GenerationId first = daemon.CatchUp()->generation();
  const Channel channel = Must(ChannelToProject(root()));
  grpc::ClientContext context;
  v1::ReadClosureRequest request;
  request.set_name("/Content/big.model");
  const auto stub = v1::ContentService::NewStub(channel.grpc);
  const auto stream = stub->ReadClosure(&context, request);
  v1::ReadClosureResponse chunk;
  ASSERT_TRUE(stream->Read(&chunk));
  // The stream holds its generation until it is cut off.
  for (int shape = 2; daemon.client().Open(first).ok(); ++shape) {
    ASSERT_LT(shape, 1000);
    SaveAndPublish(daemon, shape, 1);
    daemon.server().leases().Expire();
  }
  while (stream->Read(&chunk)) {
  }
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
}

// Every generation has two models of one shape, in parts of ever new names and sizes.
TEST_F(ServingTest, ReadersDuringSwapsNeverSeeAMixtureOrAMissingByte) {
  const int generations = Knob("CONTENT_GENERATIONS", 100);
  Write("content.toml",
        "[cache]\nsize_mb = 1\n[profile.desktop]\ntextures = 'raw'\nsettings = { mips = false }\n");
  const auto save = [&](int shape) {
    for (const char* name : {"a", "b"})
      Write(Cat("assets/", name, ".gltf"), MakeGltf({.parts = {{Cat(name, shape % 3), shape}},
                                                     .embedded_image = MakePng(shape),
                                                     .triangles = 1 + shape % 7 * 500}));
  };
  save(0);
  RunningDaemon daemon(*this, DaemonOptions{});
  daemon.Cook();
  // The cooker publishes as it goes when it is slow, so only within one model must all agree.
  const auto walk = [](const Container& content) {
    EXPECT_THAT(Codes(Must(ValidateContent(content))), IsEmpty());
    for (const std::string name : {"a", "b"}) {
      const std::string model = Cat("/Content/", name, ".model");
      const int shape = static_cast<int>(ReachOf(content, model)) - 1;
      const LoadedModel loaded = Must(LoadModel(content, model));
      EXPECT_EQ(loaded.nodes.nodes.back().name, Cat(name, shape % 3));
      EXPECT_EQ(loaded.meshes.begin()->second.mesh.submeshes[0].index_count, 3 + shape % 7 * 1500);
      EXPECT_EQ(LoadAt<uint32_t>(loaded.textures.begin()->second.texels.view(), 0),
                shape * 40503U | 0xFF000000U);
    }
  };
  std::atomic<int> walks = 0;
  std::vector<std::thread> readers;
  readers.reserve(32);
  for (int i = 0; i < 32; ++i) {
    readers.emplace_back([&, i] {
      const Client client = Must(Client::ConnectToProject(root()));
      // Each notice starts a walk, which then races with the next swaps.
      const auto changes = client.Subscribe({1, 0});
      for (bool last = false; !last && !HasFailure(); ++walks) {
        const GenerationId told = Must(changes->Next()).generation;
        const std::unique_ptr<Container> content =
            i % 2 == 0 ? std::unique_ptr<Container>(Must(client.Open()))
                       : Must(LooseRoot::Mount(live_root()));
        walk(*content);
        last = told.number > static_cast<uint64_t>(generations);
      }
    });
  }
  for (int shape = 1; shape <= generations; ++shape) {
    save(shape);
    daemon.Cook();
  }
  for (std::thread& reader : readers) reader.join();
  std::cout << walks << " walks through " << generations << " generations\n";
  daemon.Cook();
  ExpectSameAsCleanCook();
}

TEST_F(ServingTest, AGibibyteCooksAndStreamsInLittleMemory) {
  constexpr uint64_t kSize = uint64_t{1} << 30;
  MustBeOk(
      Must(File::Open(Path("assets/Intro.webm"), File::Mode::kTruncate)).WriteAt(kSize - 3, "end"));
  const auto daemon = SpawnDaemon(*this);
  const auto content = Must(Must(Client::ConnectToProject(root())).Open(Client::Wait::kForSaves));
  const RawAsset raw = Must(DecodeRawAsset(
      Must(content->ReadDescriptor(Must(content->Find("assets/Intro.webm")).key)).view()));
  Hasher hasher;
  MustBeOk(content->StreamPayload(raw.references.rows[0], hasher.Sink()));
  EXPECT_EQ(hasher.Finish(), Must(HashFile(Path("assets/Intro.webm"))));
  std::string peak;
  for (std::ifstream status(Cat("/proc/", daemon->pid(), "/status"));
       std::getline(status, peak) && !peak.starts_with("VmHWM:");) {
  }
  std::cout << peak << "\n";
  EXPECT_LT(std::stol(peak.substr(sizeof "VmHWM")), 195'000);
}

TEST_F(ServingTest, ASecondDaemonIsRefusedByNameAndTheFirstStopsCleanly) {
  const auto first = SpawnDaemon(*this);
  const Finished second = RunToEnd({kContentd, "--project", root()});
  EXPECT_EQ(second.exit_code, 2);
  EXPECT_THAT(second.output, HasSubstr(Cat("process ", first->pid())));
  EXPECT_EQ(first->Stop(SIGTERM), 0);
  EXPECT_FALSE(Has(kSocketPath));
}

TEST_F(ServingTest, WorkersRunAtLowPriorityAndDieWithTheDaemon) {
  const auto daemon = SpawnDaemon(*this);
  EXPECT_EQ(Ctl(*this, {"cook"}).exit_code, 0);
  pid_t worker = 0;
  for (const FolderEntry& entry : ListFolder("/proc").value_or(std::vector<FolderEntry>())) {
    std::string line;
    std::getline(std::ifstream(Cat("/proc/", entry.name, "/stat")), line);
    if (line.find("(contentd-worker)") != std::string::npos &&
        Split(line, ' ')[3] == Cat(daemon->pid()))
      worker = std::stoi(entry.name);
  }
  ASSERT_NE(worker, 0);
  EXPECT_GT(getpriority(PRIO_PROCESS, worker), getpriority(PRIO_PROCESS, daemon->pid()));
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, worker, 0)));
  // Stopped, it cannot notice for itself that its socket has closed.
  kill(worker, SIGSTOP);
  daemon->Stop(SIGKILL);
  pollfd ended{handle.get(), POLLIN, 0};
  EXPECT_EQ(poll(&ended, 1, 60'000), 1);
}

TEST_F(ServingTest, KillingADaemonWhileItCooksLeavesAWholeRoot) {
  const int kills = Knob("CONTENT_KILLS", 25);
  Generate(40, 1);
  Cook();
  const Identity identity = IdentityOf("assets/a.gltf");
  std::mt19937 random(Knob("CONTENT_SEED", 1));
  int interrupted = 0;
  for (int round = 0; round < kills && !HasFailure(); ++round) {
    const Hash128 old_digest = Digest();
    Generate(40, 1000 * (round + 1));
    Write(Cat("assets/new/m", round, ".gltf"), MakeGltf(round));
    Remove(Cat("assets/new/m", round - 1, ".gltf"));
    {
      // The moment is a seeded count of the files that the cook has touched, not a time.
      FolderEvents events(root());
      for (const auto& folder :
           {"content", "content/cooked", "content/cooked/.desktop", "assets/new"})
        MustBeOk(events.Watch(folder));
      for (const FolderEntry& shard : Must(ListFolder(Path("content/store"))))
        events.Watch(round % 3 == 0 ? "content/store/" + shard.name : "content").IgnoreError();
      const auto daemon = SpawnDaemon(*this);
      bool swapped = false;
      for (int64_t left = 1 + static_cast<int64_t>(random() % 600); left > 0 && !swapped;) {
        pollfd readable{events.fd(), POLLIN, 0};
        ASSERT_EQ(poll(&readable, 1, 60'000), 1);
        for (const FolderEvent& event : events.Read()) {
          left -= event.path.starts_with("content/cooked/.desktop/") ||
                          event.path.starts_with("content/catalog")
                      ? 4
                      : 1;
          swapped |= event.path == "content/cooked/desktop";
        }
      }
      daemon->Stop(SIGKILL);
    }
    const Hash128 after_kill = Digest();
    EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
    interrupted += after_kill == old_digest ? 1 : 0;
    ExpectSameAsCleanCook();
  }
  std::cout << interrupted << " of " << kills << " kills came before the swap\n";
  EXPECT_GT(interrupted, 0);
  EXPECT_EQ(IdentityOf("assets/a.gltf"), identity);
}

}  // namespace

TEST_F(ServingTest, APackedResolveAgreesWithAFullOneThroughEveryKindOfChange) {
  RunningDaemon daemon(*this);
  const Channel channel = Must(ChannelToProject(root()));
  v1::ContentService::Stub stub(channel.grpc);
  const auto resolve = [&](bool packed) {
    v1::ResolveRequest request;
    for (const char* name : {"/Content/a.model", "/Content/None", "/Content/b.model",
                             "assets/a.gltf", "/Content/a.parts/Body.mesh"})
      request.add_names(name);
    request.set_packed(packed);
    grpc::ClientContext context;
    v1::ResolveResponse response;
    EXPECT_TRUE(stub.Resolve(&context, request, &response).ok());
    return response;
  };
  const std::vector<std::function<void()>> changes = {
      [] {}, [&] { Write("assets/b.gltf", MakeGltf(2)); },
      [&] { Write("assets/a.gltf.meta", R"({"guid": "00000000000000AA"})"); },
      [&] {
        Write("assets/a.gltf", MakeGltf({.parts = {{"Lid", 1}}}));
      },
      [&] { Remove("assets/b.gltf"); }};
  for (const auto& change : changes) {
    change();
    daemon.CatchUp();
    // The table is made when the cooker is next idle, which is before it answers anything else.
    Must(daemon.server().cooker().Status(""));
    ASSERT_NE(Must(daemon.server().cooker().TimelineOf(""))->Newest()->source().keys, nullptr);
    const v1::ResolveResponse full = resolve(false);
    const v1::ResolveResponse packed = resolve(true);
    ASSERT_EQ(packed.guids_size(), 5);
    for (int i = 0; i < 5; ++i) {
      EXPECT_EQ(packed.keys().substr(16 * i, 16),
                AssetKey::Parse(full.assets(i).key()).value_or(AssetKey{}).view());
      EXPECT_EQ(packed.guids(i), Guid::Parse(full.assets(i).guid()).value_or(Guid{}).value);
      EXPECT_EQ(packed.types(i), full.assets(i).type());
    }
  }
}

TEST_F(ServingTest, WhenTheCatalogIsLostSubscribersHearOnlyOfTheWholeNewRoot) {
  Generate(40, 1);
  const RunningDaemon daemon(*this);
  const auto before = daemon.CatchUp();
  const size_t count = Must(before->ListAll()).assets.size();
  const auto changes = daemon.client().Subscribe(before->generation());
  Move("content/catalog.db", "lost.db");
  Move("content/cooked", "lost");
  Write("assets/a.gltf", MakeGltf(2));
  const Change change = Must(changes->Next());
  EXPECT_TRUE(change.start_afresh);
  EXPECT_EQ(Must(Must(daemon.client().Open(change.generation))->ListAll()).assets.size(), count);
}

}  // namespace content
