#include <csignal>

#include <fstream>
#include <future>
#include <random>
#include "base/file_system.h"
#include "base/text.h"
#include "client/daemon_source.h"
#include "tests/loader/loader_suite.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

void StartDaemon(ExampleProject& project) {
  project.daemon = std::make_unique<Process>(
      std::vector<std::string>{"server/contentd", "--project", project.Path()});
  EXPECT_TRUE(project.daemon->ReadLineWith("listening on").has_value());
  project.daemon->IgnoreRest();
}

absl::StatusOr<SourceId> MountDaemon(AssetLoader& loader, ExampleProject& project,
                                     ClientOptions options = {}) {
  if (project.daemon == nullptr) StartDaemon(project);
  options.cache_folder = project.Path("cache");
  return AddDaemon(loader, Client::ConnectToProject(project.Path(), options).value());
}

// The project's own sources become those of a base, and the project an empty mod of that.
void BecomeAMod(const ExampleProject& project) {
  project.Pack({"game.pak", "--compress"});
  std::filesystem::rename(project.Path("assets"), project.Path("sources"));
  std::filesystem::create_directories(project.Path("assets/textures"));
  project.Write("content.toml", "[[mount]]\npath = 'game.pak'\nbase = true");
}

absl::StatusOr<SourceId> MountMod(AssetLoader& loader, ExampleProject& project) {
  if (!Exists(project.Path("sources"))) BecomeAMod(project);
  return MountDaemon(loader, project);
}

INSTANTIATE_TEST_SUITE_P(Mod, LoaderSuite, testing::Values(KindOfSource{"mod", 0x8000, MountMod}));
INSTANTIATE_TEST_SUITE_P(
    Daemon, LoaderSuite,
    testing::Values(KindOfSource{"mapped", 0x8000,
                                 [](AssetLoader& loader, ExampleProject& project) {
                                   return MountDaemon(loader, project);
                                 }},
                    KindOfSource{"remote", 0x8000,
                                 [](AssetLoader& loader, ExampleProject& project) {
                                   return MountDaemon(loader, project, {.map_root = false});
                                 }}));

class DaemonSourceTest : public testing::Test, public ExampleProject {
 protected:
  DaemonSourceTest() {
    loader_.SetReloadCallback([&](const Reload& reload) { reloads_.push_back(reload); });
  }

  // The file whose mapping holds these bytes.
  static std::string MappedFrom(const Bytes& bytes) {
    std::ifstream maps("/proc/self/maps");
    const auto address = reinterpret_cast<uintptr_t>(bytes.view().data());
    for (std::string line; std::getline(maps, line);) {
      if (std::stoull(line, nullptr, 16) <= address &&
          address < std::stoull(line.substr(line.find('-') + 1), nullptr, 16))
        return line.substr(line.rfind(' ') + 1);
    }
    return "";
  }

  std::vector<Reload> reloads_;
  AssetLoader loader_;
};

TEST_F(DaemonSourceTest, OnItsMachineADaemonsPayloadsAreMappedFromItsRoot) {
  MountDaemon(loader_, *this).value();
  const AssetRef sound = loader_.LoadNow(kSound).value();
  EXPECT_TRUE(Stat(MappedFrom(sound->resources[0].bytes))
                  ->IsSameFile(*Stat(Path("content/cooked/desktop/resources/buffers.data"))));
  EXPECT_FALSE(Exists(Path("cache")));
}

TEST_F(DaemonSourceTest, AModsSaveReachesTheBasesMaterialAndItsRemovalBringsTheBasesTextureBack) {
  constexpr char kPlanks[] = "/Content/textures/Planks.tex";
  BecomeAMod(*this);
  Write("assets/Own.mat", Cat(R"({"shader": "lit", "textures": {"color": ")", kPlanks, R"("}})"));
  const SourceId id = MountDaemon(loader_, *this).value();
  EXPECT_TRUE(absl::IsInvalidArgument(loader_.AddPakLayer(id, Path("game.pak"))));
  AssetRef material;
  const auto texels = [&] {
    material = loader_.LoadNow("/Content/materials/Planks.mat").value();
    const Resource& resource = material->dependencies.at(KeyOf(kPlanks))->resources.at(0);
    EXPECT_EQ(HashBytes64(resource.bytes.view()), resource.row.hash);
    return resource.row.width;
  };
  const auto await_change = [&] {
    reloads_.clear();
    PollUntil(loader_, [&] { return !reloads_.empty(); });
    EXPECT_THAT(PathsOf(reloads_[0].changed), Contains(kPlanks));
  };
  const uint32_t original = texels();
  Write("assets/textures/Planks.png", MakePng(1, 12));
  await_change();
  EXPECT_THAT(PathsOf(reloads_[0].dependants), ElementsAre("/Content/materials/Planks.mat"));
  EXPECT_EQ(texels(), 12);

  std::filesystem::remove(Path("assets/textures/Planks.png"));
  await_change();
  EXPECT_EQ(texels(), original);

  const ExampleProject later;
  later.Write("assets/textures/Planks.png", MakePng(1, 20));
  later.Pack({Path("game.pak")});
  await_change();
  EXPECT_EQ(texels(), 20);
}

TEST_F(DaemonSourceTest, RemotePayloadsAreKeptOnDiskWithinTheCapAndDamageThereIsAMiss) {
  for (const char* name : {"audio/Creak.wav", "a.wav", "b.wav", "c.wav"})
    Write(Cat("assets/", name), name + std::string(20'000, 0));
  MountDaemon(loader_, *this, {.map_root = false, .cache_bytes = 3 * 5 * 4096}).value();
  for (const char* path : {kYard, "/Content/a.wav", "/Content/b.wav", "/Content/c.wav"})
    EXPECT_TRUE(loader_.LoadNow(path).ok());
  EXPECT_LE(ListFolder(Path("cache"))->size(), 3);
  const std::string bytes(loader_.LoadNow(kSound).value()->resources[0].bytes.view());
  const std::string kept = MappedFrom(loader_.LoadNow(kSound).value()->resources[0].bytes);
  ASSERT_TRUE(kept.starts_with(Path("cache/"))) << kept;
  ASSERT_TRUE(WriteFile(kept, std::string(bytes.size(), 'x')).ok());
  EXPECT_EQ(loader_.LoadNow(kSound).value()->resources[0].bytes.view(), bytes);
}

TEST_F(DaemonSourceTest, LargeAndManyPayloadsAndALargeDescriptorComeWholeOverTheWire) {
  std::string references;
  for (int i = 0; i < 40; ++i) {
    Write(Cat("assets/", i, ".lua"), Cat(i, std::string(i == 0 ? 9 << 20 : 7001 * i, 'x'), i));
    references += Cat(R"({"$ref": "/Content/)", i, R"(.lua"},)");
  }
  Write("assets/data/All.json", Cat("[", references, "\"", std::string(300'000, 'y'), "\"]"));
  for (const uint64_t cache_bytes : {0, 1 << 30, 1 << 30}) {
    AssetLoader loader;
    MountDaemon(loader, *this, {.map_root = false, .cache_bytes = cache_bytes}).value();
    const AssetRef all = loader.LoadNow("/Content/data/All.json").value();
    ASSERT_EQ(all->dependencies.size(), 40);
    for (const auto& [key, script] : all->dependencies)
      EXPECT_TRUE(script->resources[0].bytes.view() == Read(script->info.source));
  }
}

TEST_F(DaemonSourceTest, AFrozenDaemonFailsItsOwnLoadsInTimeAndHoldsUpNoOther) {
  Pack({"sound.pak", "--only", kSound});
  AssetLoader loader({.workers = 1, .patience = std::chrono::milliseconds(300)});
  loader.AddPakFile(Path("sound.pak")).value();
  MountDaemon(loader, *this).value();
  const Client client =
      Client::ConnectToProject(Path(), {.timeout = std::chrono::hours(1)}).value();
  kill(daemon->pid(), SIGSTOP);
  std::vector<absl::StatusCode> codes;
  for (int i = 0; i < 5000; ++i)
    loader.Load(kCrate, [&](const absl::StatusOr<AssetRef>& asset) {
      codes.push_back(asset.status().code());
    });
  EXPECT_TRUE(loader.LoadNow(kSound).ok());
  PollUntil(loader, [&] { return codes.size() == 5000; });
  EXPECT_THAT(codes, testing::Each(absl::StatusCode::kDeadlineExceeded));

  EXPECT_TRUE(absl::IsDeadlineExceeded(
      MountDaemon(loader_, *this, {.timeout = std::chrono::milliseconds(50)}).status()));
  auto opening =
      std::async(std::launch::async, [&] { return client.Open(Client::Wait::kForSaves).status(); });
  while (opening.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
    client.CancelCalls();
  EXPECT_FALSE(opening.get().ok());
  kill(daemon->pid(), SIGCONT);
  EXPECT_TRUE(loader.LoadNow(kCrate).ok());
}

TEST_F(DaemonSourceTest, ALoadInFlightFailsInTimeThoughNewerOnesKeepComing) {
  AssetLoader loader({.patience = std::chrono::milliseconds(200)});
  MountDaemon(loader, *this).value();
  std::optional<absl::Status> yard;
  loader.Load(kYard, [&](const absl::StatusOr<AssetRef>& asset) { yard = asset.status(); });
  loader.Wait(std::chrono::minutes(1));
  daemon->Stop(SIGKILL);
  while (!yard) {
    loader.Load("/Content/None.model", nullptr);
    loader.Wait(std::chrono::milliseconds(10));
    loader.Poll();
  }
  EXPECT_TRUE(absl::IsUnavailable(*yard)) << *yard;
}

// A hang ends in the test's timeout, since no call here has a shorter one than an hour.
TEST_F(DaemonSourceTest, LoadersGoAndTheDaemonStopsAndDiesAtRandomMomentsAndNothingHangs) {
  const char* seed = std::getenv("CONTENT_SEED");
  std::mt19937 random(seed == nullptr ? 1 : std::stoi(seed));
  const auto chance = [&](unsigned in) { return random() % in == 0; };
  int loaded = 0;
  for (int round = 0; round < 1000; ++round) {
    auto loader = std::make_unique<AssetLoader>(LoaderOptions{.patience = std::chrono::hours(1)});
    const SourceId id =
        MountDaemon(*loader, *this, {.map_root = chance(2), .timeout = std::chrono::hours(1)})
            .value();
    for (auto steps = random() % 12; steps > 0; --steps) {
      if (chance(3))
        loader->Load(chance(2) ? kYard : kCrate, [&](const auto& asset) { loaded += asset.ok(); });
      if (chance(30)) Write("assets/audio/Creak.wav", Cat(round));
      if (chance(60)) loader->RemoveSource(id).IgnoreError();
      if (daemon != nullptr && chance(25)) kill(daemon->pid(), chance(3) ? SIGCONT : SIGSTOP);
      if (daemon != nullptr && chance(40)) std::exchange(daemon, nullptr)->Stop(SIGKILL);
      if (daemon == nullptr && chance(3)) StartDaemon(*this);
      loader->Wait(std::chrono::milliseconds(random() % 3));
      loader->Poll();
    }
    loader.reset();
    if (daemon != nullptr) kill(daemon->pid(), SIGCONT);
  }
  EXPECT_GT(loaded, 0);
}

TEST_F(DaemonSourceTest, EachGenerationGivesOneReloadAndOldHandlesStayAsTheyWere) {
  MountDaemon(loader_, *this).value();
  const AssetRef yard = loader_.LoadNow(kYard).value();
  const float width = WidthOfLid(*yard);
  for (const char* text : {"one", "two"}) {
    Write("assets/audio/Creak.wav", text);
    ASSERT_EQ(Ctl({"cook"}).exit_code, 0);
  }
  PollUntil(loader_, [&] { return reloads_.size() == 2; });
  EXPECT_EQ(reloads_[1].generation, reloads_[0].generation + 1);
  for (const Reload& reload : reloads_) {
    EXPECT_THAT(PathsOf(reload.changed), ElementsAre(kSound));
    EXPECT_THAT(PathsOf(reload.dependants), ElementsAre(kYard));
  }
  const AssetRef again = loader_.LoadNow(kYard).value();
  EXPECT_EQ(again->dependencies.at(KeyOf(kSound))->resources[0].bytes.view(), "two");
  EXPECT_EQ(again->dependencies.at(KeyOf(kLid)), yard->dependencies.at(KeyOf(kLid)));
  EXPECT_EQ(yard->dependencies.at(KeyOf(kSound))->resources[0].bytes.size(), 2044);
  ScaleCrate(2);
  PollUntil(loader_, [&] { return reloads_.size() == 3; });
  EXPECT_THAT(PathsOf(reloads_[2].changed), Contains(kYard));
  EXPECT_FLOAT_EQ(WidthOfLid(*loader_.LoadNow(kYard).value()), 2 * width);
}

TEST_F(DaemonSourceTest, TheLoaderRidesOutARestartWithOrWithoutTheCatalog) {
  MountDaemon(loader_, *this).value();
  const AssetRef crate = loader_.LoadNow(kCrate).value();
  for (const int scale : {2, 3}) {
    daemon->Stop(SIGKILL);
    ScaleCrate(scale);
    if (scale == 3) RemoveTree(Path("content")).IgnoreError();
    ASSERT_EQ(Ctl({"cook"}).exit_code, 0);
    std::optional<absl::Status> answer;
    loader_.Load(kSound, [&](const absl::StatusOr<AssetRef>& asset) { answer = asset.status(); });
    reloads_.clear();
    StartDaemon(*this);
    PollUntil(loader_, [&] { return answer && !reloads_.empty(); });
    EXPECT_EQ(answer, absl::OkStatus());
    EXPECT_THAT(PathsOf(reloads_[0].changed), Contains(kLid));
    EXPECT_FLOAT_EQ(WidthOfLid(*loader_.LoadNow(kCrate).value()), scale * WidthOfLid(*crate));
  }
}

TEST_F(DaemonSourceTest, AMountedPakIsServedAfterTheRootAndCannotBeReferredTo) {
  ExampleProject engine;
  engine.ScaleCrate(5);
  engine.Write("assets/Engine.scene",
               R"({"nodes": [{"prototype": "/Content/props/Crate.model"}]})");
  ASSERT_EQ(engine.Ctl({"pack", Path("engine.pak"), "--only", "/Content/Engine.scene"}).exit_code,
            0);
  Write("content.toml",
        ReadFile(Path("content.toml")).value() + "[[mount]]\npath = 'engine.pak'\n");
  MountDaemon(loader_, *this).value();
  const AssetRef scene = loader_.LoadNow("/Content/Engine.scene").value();
  const float width = WidthOfLid(*loader_.LoadNow(kCrate).value());
  EXPECT_EQ(scene->source, 0x8001);
  EXPECT_FLOAT_EQ(WidthOfLid(*scene), 5 * width);
  EXPECT_THAT(Ctl({"ls"}).output, HasSubstr("/Content/Engine.scene"));
  EXPECT_THAT(Ctl({"status"}).output, HasSubstr("engine.pak, source id 0x0"));
  EXPECT_THAT(Ctl({"validate"}).output, HasSubstr("[key-collision]"));

  engine.ScaleCrate(7);
  ASSERT_EQ(engine.Ctl({"pack", Path("engine.pak"), "--only", "/Content/Engine.scene"}).exit_code,
            0);
  PollUntil(loader_, [&] { return !reloads_.empty(); });
  EXPECT_FLOAT_EQ(WidthOfLid(*loader_.LoadNow("/Content/Engine.scene").value()), 7 * width);

  ASSERT_TRUE(loader_.RemoveSource(0x8000).ok());
  EXPECT_TRUE(loader_.resolver().sources().empty());

  Write("assets/data/Door.json", R"({"$ref": "/Content/Engine.scene"})");
  EXPECT_THAT(Ctl({"cook"}).output,
              testing::AllOf(HasSubstr("Door.json:1:10: error"), HasSubstr("[cross-source]")));
  ASSERT_TRUE(RemoveFile(Path("engine.pak")).ok());
  EXPECT_THAT(Ctl({"cook"}).output, HasSubstr("[mount-failed]"));
}

}  // namespace
}  // namespace content
