// Priorities, memory, and an engine's own reads and jobs.

#include <atomic>
#include <deque>
#include <fstream>
#include <future>
#include <random>

#include "base/hash.h"
#include "base/text.h"
#include "container/block_pak.h"
#include "tests/loader/loader_suite.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kPlanks[] = "/Content/textures/Planks.tex";

std::string Script(int number) { return Cat("/Content/", number, ".lua"); }

// Of the mappings of that file, in KiB.
int64_t ResidentOf(const std::string& path) {
  std::ifstream maps("/proc/self/smaps");
  int64_t resident = 0;
  bool is_it = false;
  for (std::string line; std::getline(maps, line);) {
    is_it |= line.ends_with(path);
    if (line.starts_with("Rss:") && std::exchange(is_it, false))
      resident += std::stoll(line.substr(4));
  }
  return resident;
}

class StreamingTest : public testing::Test, public ExampleProject {
 protected:
  // Its jobs run only when the test says so.
  void StartWithJobs(uint64_t cache_bytes = 0) {
    Start({.cache_bytes = cache_bytes,
           .run_job = [this](std::function<void()> job) { jobs_.push_back(std::move(job)); }});
  }

  void Start(LoaderOptions options) {
    Pack({"game.pak", "--compress"});
    loader_ = std::make_unique<AssetLoader>(std::move(options));
    loader_->AddPakFile(Path("game.pak")).value();
    for (const AssetType type :
         {AssetType::kRaw, AssetType::kTexture, AssetType::kMaterialTemplate}) {
      loader_->SetDecoder(type, [this](const Asset& asset, std::vector<AssetKey>& needs) {
        decoded_.push_back(asset.info.path.str());
        if (while_decoding_) while_decoding_();
        return DecodeAsset(asset, needs);
      });
    }
  }

  void AddScripts(int count, size_t size = 1) const {
    for (int i = 0; i < count; ++i)
      Write(Cat("assets/", i, ".lua"), Cat(i, std::string(size, ' ')));
  }

  // Gives what it decoded.
  std::string RunOneJob() {
    std::exchange(jobs_.front(), nullptr)();
    jobs_.pop_front();
    loader_->Poll(std::chrono::minutes(1));
    return decoded_.back();
  }

  MemoryUse UseOf(AssetType type) const {
    for (const MemoryUse& use : loader_->MeasureMemory()) {
      if (use.type == type) return use;
    }
    return {};
  }

  std::deque<std::function<void()>> jobs_;
  std::vector<std::string> decoded_;
  std::function<void()> while_decoding_;
  std::unique_ptr<AssetLoader> loader_;
};

TEST_F(StreamingTest, WithOneWorkerAndAThousandLoadsWaitingAnUrgentOneIsTheNextToStart) {
  AddScripts(1001);
  Start({.workers = 1});
  std::promise<void> has_started;
  std::promise<void> gate;
  while_decoding_ = [&] {
    if (decoded_.size() > 1) return;
    has_started.set_value();
    gate.get_future().wait();
  };
  int answers = 0;
  const auto count = [&](const absl::StatusOr<AssetRef>& asset) { answers += asset.ok() ? 1 : 0; };
  for (int i = 0; i < 1001; ++i) loader_->Load(Script(i), count);
  has_started.get_future().wait();
  loader_->Load(kSound, {.priority = 1}, count);
  gate.set_value();
  PollUntil(*loader_, [&] { return answers == 1002; });
  EXPECT_THAT(std::vector(decoded_.begin(), decoded_.begin() + 3),
              ElementsAre(Script(0), kSound, Script(1)));
}

TEST_F(StreamingTest, APriorityCanChangeEitherWayAndPassesToDependencies) {
  constexpr char kMaterial[] = "/Content/materials/Planks.mat";
  AddScripts(5);
  StartWithJobs();
  std::array<AssetLoader::RequestId, 5> scripts{};
  for (int i = 0; i < 5; ++i) scripts[i] = loader_->Load(Script(i), nullptr);
  const AssetLoader::RequestId material = loader_->Load(kMaterial, {.priority = 5}, nullptr);
  EXPECT_EQ(RunOneJob(), kMaterial);

  loader_->SetPriority(material, -1);
  EXPECT_EQ(RunOneJob(), Script(0));
  loader_->SetPriority(scripts[3], 2);
  EXPECT_EQ(RunOneJob(), Script(3));
  loader_->Cancel(loader_->Load(Script(4), {.priority = 9}, nullptr));
  EXPECT_EQ(RunOneJob(), Script(1));
  loader_->SetPriority(material, 1);
  EXPECT_EQ(RunOneJob(), kPlanks);

  loader_.reset();
  for (const std::function<void()>& late : jobs_) late();
  EXPECT_EQ(decoded_.size(), 5);
}

TEST_F(StreamingTest, SmallMipsReadNoneOfTheLargeOnesAndTheRestIsReadOnce) {
  Write("assets/textures/Planks.png", MakePng(1, 1024));
  Pack({"game.pak", "--compress", "--only", kPlanks});
  const std::string pak = Read("game.pak");
  std::vector<int> reads(pak.size());
  std::atomic<bool> fails = false;
  AssetLoader loader({.workers = 1});
  loader
      .AddPak(PakData::ReadThrough("game", pak.size(),
                                   [&](uint64_t offset, std::span<char> out) {
                                     for (size_t i = 0; i < out.size(); ++i) ++reads[offset + i];
                                     pak.copy(out.data(), out.size(), offset);
                                     return fails ? absl::DataLossError("the disc is scratched")
                                                  : absl::OkStatus();
                                   }))
      .value();
  Diagnostics none;
  const auto same = BlockPak::FromBytes("", Bytes(pak), none);
  const PakDirectory& directory = same->directory();
  // Of the blocks of the mips up to 128, of 256, of 512 and of 1,024.
  const auto counts = [&] {
    std::array<int, 4> most{};
    for (size_t i = 0; i < most.size(); ++i) {
      const PakBlock& block =
          directory.blocks.at(directory.payloads[ResourceKind::kTexture].at(1).block + i);
      const auto first = reads.begin() + static_cast<ptrdiff_t>(block.offset);
      most[i] = *std::max_element(first, first + block.stored_size);
    }
    return most;
  };
  const AssetRef small = loader.LoadNow(kPlanks, {.largest_mip_side = 128}).value();
  EXPECT_THAT(counts(), ElementsAre(1, 0, 0, 0));
  const AssetRef middling = loader.LoadNow(kPlanks, {.largest_mip_side = 512}).value();
  EXPECT_THAT(counts(), ElementsAre(1, 1, 1, 0));
  fails = true;
  EXPECT_THAT(std::string(loader.LoadNow(kPlanks).status().message()), HasSubstr("scratched"));
  fails = false;
  const Resource whole = loader.LoadNow(kPlanks).value()->resources[0];
  EXPECT_THAT(counts(), ElementsAre(1, 1, 1, 1));
  EXPECT_EQ(HashBytes64(whole.bytes.view()), whole.row.hash);
}

TEST_F(StreamingTest, APaksPagesComeInOnAWorkerAndGoWithTheLastHandle) {
  std::mt19937 random(1);
  std::string film(8 << 20, 0);
  for (char& byte : film) byte = static_cast<char>(random());
  Write("assets/a.mp4", film);
  Write("assets/b.mp4", film);
  for (const char* kind : {"--no-compress", "--compress"}) {
    Pack({"game.pak", kind});
    AssetLoader loader;
    loader.AddPakFile(Path("game.pak")).value();
    EXPECT_LT(ResidentOf(Path("game.pak")), 2500) << kind;
    AssetRef a = loader.LoadNow("/Content/a.mp4", {.page_in = true}).value();
    AssetRef b = loader.LoadNow("/Content/b.mp4").value();
    EXPECT_GE(ResidentOf(Path("game.pak")), 8192) << kind;
    EXPECT_EQ(loader.MeasureMemory().at(0).bytes, film.size() + 2 * a->descriptor.size());
    a = nullptr;
    EXPECT_GE(ResidentOf(Path("game.pak")), 8192) << kind;
    b = nullptr;
    EXPECT_LT(ResidentOf(Path("game.pak")), 2500) << kind;
    EXPECT_TRUE(loader.MeasureMemory().empty());
  }
}

TEST_F(StreamingTest, DroppedAssetsAreKeptWithinTheBudgetAndNeverPastAChange) {
  AddScripts(5, 10'000);
  StartWithJobs(35'000);
  const auto decodes = [&](const std::string& path) {
    decoded_.clear();
    EXPECT_TRUE(loader_->LoadNow(path).ok());
    return decoded_.size();
  };
  for (int i = 0; i < 5; ++i) EXPECT_EQ(decodes(Script(i)), 1);
  EXPECT_NEAR(UseOf(AssetType::kRaw).cached_bytes, 30'000, 500);
  EXPECT_EQ(UseOf(AssetType::kRaw).bytes, 0);
  EXPECT_EQ(decodes(Script(2)), 0);
  EXPECT_EQ(decodes(Script(1)), 1);
  EXPECT_EQ(decodes(Script(2)), 0);

  EXPECT_EQ(decodes("/Content/materials/Planks.mat"), 2);
  EXPECT_EQ(decodes("/Content/materials/Planks.mat"), 0);
  AssetRef held = loader_->LoadNow(Script(2)).value();
  Write("assets/2.lua", "new");
  Write("assets/textures/Planks.png", MakePng(1, 12));
  Pack({"patch.pak", "--base", "game.pak"});
  ASSERT_TRUE(loader_->AddPakLayer(0, Path("patch.pak")).ok());
  held = nullptr;
  EXPECT_EQ(loader_->LoadNow(Script(2)).value()->resources[0].bytes.view(), "new");
  decoded_.clear();
  held = loader_->LoadNow("/Content/materials/Planks.mat").value();
  EXPECT_EQ(held->dependencies.at(KeyOf(kPlanks))->resources[0].row.width, 12);
  EXPECT_THAT(decoded_, ElementsAre(kPlanks));
  loader_.reset();
}

TEST_F(StreamingTest, HandlesMayGoOnAnyThreadWhileLayersComeAndGo) {
  Pack({"game.pak"});
  ScaleCrate(2);
  Pack({"patch.pak", "--base", "game.pak"});
  AssetLoader loader({.cache_bytes = 1 << 20});
  loader.AddPakFile(Path("game.pak")).value();
  const float narrow = WidthOfLid(*loader.LoadNow(kYard).value());
  for (int round = 0; round < 100; ++round) {
    const auto dropping = std::async(
        std::launch::async, [yard = loader.LoadNow(kYard).value()]() mutable { yard = nullptr; });
    ASSERT_TRUE((round % 2 == 0 ? loader.AddPakLayer(0, Path("patch.pak"))
                                : loader.RemovePakLayer(0, Path("patch.pak")))
                    .ok());
    ASSERT_EQ(WidthOfLid(*loader.LoadNow(kYard).value()), round % 2 == 0 ? 2 * narrow : narrow)
        << round;
  }
}

}  // namespace
}  // namespace content
