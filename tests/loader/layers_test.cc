// Patches and DLC, in a running game.

#include <random>

#include "base/text.h"
#include "container/digest.h"
#include "container/stack.h"
#include "tests/loader/loader_suite.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kPlanks[] = "/Content/textures/Planks.tex";
constexpr char kMaterial[] = "/Content/materials/Planks.mat";

std::string Message(const absl::Status& status) { return std::string(status.message()); }

class LayersTest : public testing::Test, public ExampleProject {
 protected:
  LayersTest() {
    Pack({"game.pak", "--compress"});
    id_ = loader_.AddPakFile(Path("game.pak")).value();
    loader_.SetReloadCallback([&](const Reload& reload) { reloads_.push_back(reload); });
  }

  absl::Status Add(const std::string& pak) { return loader_.AddPakLayer(id_, Path(pak)); }
  absl::Status Remove(const std::string& pak) { return loader_.RemovePakLayer(id_, Path(pak)); }
  Reload NextReload() {
    PollUntil(loader_, [&] { return !reloads_.empty(); });
    return std::exchange(reloads_, {}).back();
  }
  uint32_t WidthOfPlanks() {
    return loader_.LoadNow(kMaterial)
        .value()
        ->dependencies.at(KeyOf(kPlanks))
        ->resources.at(0)
        .row.width;
  }
  void PackPatch(const std::string& pak, unsigned side, std::vector<std::string> more = {}) {
    Write("assets/textures/Planks.png", MakePng(1, side));
    more.insert(more.begin(), {pak, "--base", "game.pak"});
    Pack(more);
  }
  void PackLevel(const std::string& name) {
    Write(Cat("assets/", name, ".scene"), Cat(R"({"nodes": [{"prototype": ")", kCrate, R"("}]})"));
    Pack({name + ".pak", "--base", "game.pak", "--only", Cat("/Content/", name, ".scene")});
    std::filesystem::remove(Path(Cat("assets/", name, ".scene")));
  }

  AssetLoader loader_;
  SourceId id_ = 0;
  std::vector<Reload> reloads_;
};

TEST_F(LayersTest, TheBasesMaterialHasThePatchsTextureForAsLongAsThePatchIsThere) {
  const AssetRef crate = loader_.LoadNow(kCrate).value();
  const uint32_t before = WidthOfPlanks();
  std::filesystem::remove(Path("assets/materials/DarkPlanks.mat"));
  std::filesystem::remove(Path("assets/scenes/Yard.scene"));
  Write("assets/data/Loot.json", "{}");
  PackPatch("patch.pak", 12);

  ASSERT_EQ(Add("patch.pak"), absl::OkStatus());
  EXPECT_THAT(reloads_, IsEmpty());
  const Reload added = NextReload();
  EXPECT_THAT(PathsOf(added.changed), ElementsAre("/Content/data/Loot.json", kPlanks));
  EXPECT_THAT(PathsOf(added.removed), ElementsAre("/Content/materials/DarkPlanks.mat", kYard));
  EXPECT_THAT(PathsOf(added.dependants), ElementsAre(kMaterial, kCrate));
  EXPECT_EQ(WidthOfPlanks(), 12);
  EXPECT_TRUE(absl::IsNotFound(loader_.LoadNow(kYard).status()));
  EXPECT_EQ(loader_.LoadNow(kLid).value(), crate->dependencies.at(KeyOf(kLid)));
  EXPECT_EQ(Add("./patch.pak"), absl::OkStatus());

  std::filesystem::remove(Path("patch.pak"));
  ASSERT_EQ(Remove("patch.pak"), absl::OkStatus());
  EXPECT_THAT(PathsOf(NextReload().changed), AllOf(Contains(kPlanks), Contains(kYard)));
  EXPECT_EQ(WidthOfPlanks(), before);
  EXPECT_TRUE(absl::IsNotFound(Remove("patch.pak")));
}

TEST_F(LayersTest, APatchOnTheWrongBaseIsRefusedByNameAndChangesNothing) {
  const uint32_t before = WidthOfPlanks();
  PackPatch("one.pak", 12);
  PackPatch("two.pak", 20, {"--base", "one.pak"});
  EXPECT_THAT(Message(Add("two.pak")), AllOf(HasSubstr("two.pak"), HasSubstr("game.pak has")));
  EXPECT_THAT(Message(loader_.AddPakFile(Path("one.pak")).status()), HasSubstr("is a patch"));
  EXPECT_EQ(WidthOfPlanks(), before);
  EXPECT_THAT(reloads_, IsEmpty());

  ASSERT_TRUE(Add("one.pak").ok() && Add("two.pak").ok());
  EXPECT_THAT(Message(Remove("one.pak")), AllOf(HasSubstr("one.pak"), HasSubstr("two.pak")));
  EXPECT_EQ(WidthOfPlanks(), 20);
  EXPECT_TRUE(absl::IsNotFound(loader_.AddPakLayer(9, Path("one.pak"))));
}

TEST_F(LayersTest, ANameThatIsInUseIsRefusedForOtherContent) {
  PackPatch("one.pak", 12);
  PackPatch("two.pak", 20);
  const auto named = [&](const char* file) { return PakData::InMemory("mine", Bytes(Read(file))); };
  AssetLoader loader;
  const SourceId game = loader.AddPak(PakData::InFile(Path("game.pak"), 0, 0)).value();
  EXPECT_TRUE(loader.AddLayer(game, named("one.pak")).ok());
  EXPECT_TRUE(loader.AddLayer(game, named("one.pak")).ok());
  EXPECT_TRUE(absl::IsAlreadyExists(loader.AddLayer(game, named("two.pak"))));

  const SourceId other = loader.AddPak(named("game.pak")).value();
  EXPECT_EQ(loader.AddPak(named("game.pak")).value(), other);
  EXPECT_TRUE(absl::IsAlreadyExists(loader.AddPak(named("one.pak")).status()));
}

TEST_F(LayersTest, TwoDlcStackInEitherOrderAndOnALaterPatchUnlessThatTakesWhatTheyNeed) {
  PackLevel("Cave");
  PackLevel("Peak");
  EXPECT_EQ(StoredContainer::Mount(Path("Cave.pak")).value()->assets().size(), 1);
  PackPatch("patch.pak", 12);
  for (const auto& order :
       {std::array{"Cave.pak", "Peak.pak"}, std::array{"Peak.pak", "Cave.pak"}}) {
    ASSERT_TRUE(Add("patch.pak").ok() && Add(order[0]).ok() && Add(order[1]).ok());
    const AssetRef cave = loader_.LoadNow("/Content/Cave.scene").value();
    EXPECT_EQ(cave->dependencies.at(KeyOf(kMaterial))
                  ->dependencies.at(KeyOf(kPlanks))
                  ->resources.at(0)
                  .row.width,
              12);
    ASSERT_TRUE(Remove("patch.pak").ok() && Remove(order[0]).ok() && Remove(order[1]).ok());
  }
  Pack({"cut.pak", "--base", "game.pak", "--patch", "--only", kSound});
  ASSERT_TRUE(Add("cut.pak").ok());
  EXPECT_THAT(Message(Add("Cave.pak")), AllOf(HasSubstr("Cave.pak"), HasSubstr(kMaterial)));
}

TEST_F(LayersTest, APayloadKeepsItsResourceKeyWhenALayerBelowItGoes) {
  for (const std::string name : {"a", "b"}) {
    Write(Cat("assets/", name, ".lua"), name);
    Pack({name + ".pak", "--base", "game.pak", "--only", Cat("assets/", name, ".lua")});
    ASSERT_TRUE(Add(name + ".pak").ok());
  }
  const ResourceKey key = loader_.LoadNow("/Content/b.lua").value()->resources[0].key;
  ASSERT_TRUE(Remove("a.pak").ok());
  EXPECT_EQ(loader_.resolver().sources()[0].container->ReadPayload(key.row()).value().view(), "b");
}

TEST_F(LayersTest, ALayerThatComesAtAnyStepOfALoadLeavesNoMixture) {
  const float narrow = WidthOfLid(*loader_.LoadNow(kCrate).value());
  ScaleCrate(2);
  Pack({"patch.pak", "--base", "game.pak"});
  for (int steps = 0;; ++steps) {
    AssetRef crate;
    loader_.Load(kCrate, [&](const absl::StatusOr<AssetRef>& asset) { crate = asset.value(); });
    for (int step = 0; step < steps && crate == nullptr; ++step) {
      loader_.Wait(std::chrono::minutes(1));
      loader_.Poll({});
    }
    if (crate != nullptr) break;
    ASSERT_TRUE(Add("patch.pak").ok());
    PollUntil(loader_, [&] { return crate != nullptr; });
    EXPECT_EQ(WidthOfLid(*crate), 2 * narrow) << steps;
    NextReload();
    ASSERT_TRUE(Remove("patch.pak").ok());
    NextReload();
  }
}

TEST_F(LayersTest, ARequestThatWaitsLooksAgainWhenALayerComesOrGoes) {
  Write("assets/new.lua", "later source");
  Pack({"later.pak", "--only", "assets/new.lua"});
  Write("assets/new.lua", "layer");
  Pack({"patch.pak", "--base", "game.pak"});
  const SourceId later = loader_.AddPakFile(Path("later.pak")).value();
  for (const bool adds : {true, false}) {
    AssetRef got;
    loader_.Load("/Content/new.lua",
                 [&](const absl::StatusOr<AssetRef>& asset) { got = asset.value(); });
    ASSERT_TRUE((adds ? Add("patch.pak") : Remove("patch.pak")).ok());
    PollUntil(loader_, [&] { return got != nullptr; });
    EXPECT_EQ(got->source, adds ? id_ : later);
  }
}

void EditAtRandom(const ExampleProject& project, std::mt19937& random) {
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const std::string name = Cat("assets/r", pick(5));
  const std::string extension = std::array{".png", ".gltf", ".lua"}[pick(3)];
  const std::string other = Cat("assets/r", pick(5), extension);
  if (pick(4) == 0) {
    std::filesystem::remove(project.Path(name + extension));
  } else if (pick(4) == 0) {
    project.Ctl({"mv", name + extension, other});
  } else if (extension == ".png") {
    project.Write(pick(3) == 0 ? "assets/textures/Planks.png" : name + extension,
                  MakePng(pick(4), 8 << pick(7)));
  } else if (extension == ".gltf") {
    project.Write(name + extension,
                  MakeGltf({.parts = {{"Body", pick(3)}, {Cat("Part", pick(3)), 4}},
                            .color_image = Cat("r", pick(5), ".png")}));
  } else {
    project.Write(name + extension,
                  std::string(size_t{50'000} * pick(4), static_cast<char>(pick(2))));
  }
}

TEST_F(LayersTest, AfterAnyEditsTheBaseWithItsPatchesIsTheLastTree) {
  const char* seed = std::getenv("CONTENT_SEED");
  const char* steps = std::getenv("CONTENT_STEPS");
  std::mt19937 random(seed == nullptr ? 1 : std::stoi(seed));
  std::vector<std::string> stack = {Path("game.pak")};
  std::vector<AssetRef> held;
  Pack({"like.pak", "--compress"});
  for (int step = 0; step < (steps == nullptr ? 15 : std::stoi(steps)); ++step) {
    for (auto edits = random() % 5; edits > 0; --edits) EditAtRandom(*this, random);
    std::vector<std::string> arguments = {Path(Cat("patch", step, ".pak"))};
    for (const std::string& base : stack) arguments.insert(arguments.end(), {"--base", base});
    Pack(arguments);
    ASSERT_EQ(loader_.AddPakLayer(id_, stack.emplace_back(arguments[0])), absl::OkStatus());
    Pack({"full.pak"});
    Pack({"like.pak", "--like", "like.pak"});

    const auto full = StoredContainer::Mount(Path("full.pak")).value();
    const Hash128 digest = ContentDigest(*full).value();
    ASSERT_EQ(ContentDigest(*Stack::Mount(stack).value()).value(), digest) << step;
    ASSERT_EQ(Stack::Mount(stack).value()->Digest().value(), digest) << step;
    ASSERT_TRUE(Diff(*full, *StoredContainer::Mount(Path("like.pak")).value())->empty()) << step;
    AssetLoader plain;
    plain.AddPakFile(Path("full.pak")).value();
    for (const AssetInfo& asset : full->assets()) {
      const AssetRef expected = plain.LoadNow(asset.key).value();
      const AssetRef got = held.emplace_back(loader_.LoadNow(asset.key).value());
      ASSERT_EQ(got->resources.size(), expected->resources.size());
      for (size_t i = 0; i < got->resources.size(); ++i)
        ASSERT_TRUE(got->resources[i].bytes.view() == expected->resources[i].bytes.view());
      for (const auto& [key, need] : got->dependencies)
        ASSERT_EQ(need, loader_.LoadNow(key).value());
    }
  }
  stack.insert(stack.begin(), {"validate", "--strict"});
  EXPECT_EQ(Ctl(stack).exit_code, 0);
  EXPECT_EQ(Ctl({"validate", "like.pak"}).exit_code, 0);
}

}  // namespace
}  // namespace content
