#include <fcntl.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "container/loose_root.h"
#include "format/texture.h"
#include "index/file_table.h"
#include "tests/support/scratch_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class IncrementalTest : public testing::Test, public ScratchProject {
 protected:
  void WriteWithBin(const std::string& stem, int shape) {
    const TestModel model{.parts = {{"Body", shape}},
                          .bin = stem.substr(stem.rfind('/') + 1) + ".bin"};
    Write(stem + ".gltf", MakeGltf(model));
    Write(stem + ".bin", MakeBin(model));
  }

  Texture TextureAt(const std::string& path) {
    const auto root = Must(LooseRoot::Mount(live_root()));
    return Must(DecodeTexture(Must(root->ReadDescriptor(Must(root->Find(path)).key)).view()));
  }

  uint64_t StoreSize() {
    uint64_t size = 0;
    for (const auto& [name, bytes] : ReadTree(Path("content/store"))) size += bytes.size();
    return size;
  }
};

TEST_F(IncrementalTest, AModelCooksToItsPartsAndASecondCookImportsNothing) {
  Write("assets/props/Crate.gltf", MakeGltf({.color_image = "../Wood.png"}));
  Write("assets/Wood.png", MakePng(1));
  Write("assets/notes.txt", "not a source");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/Wood.png", "assets/props/Crate.gltf"));
  EXPECT_THAT(AssetPaths(), ElementsAre("/Content/Wood.tex", "/Content/props/Crate.model",
                                        "/Content/props/Crate.model.nodes",
                                        "/Content/props/Crate.parts/Body.mesh",
                                        "/Content/props/Crate.parts/Paint.mat"));
  EXPECT_FALSE(Has("assets/notes.txt.meta"));
  const auto cooker = StartCooker();
  const CookReply again = Must(cooker->Cook({}));
  EXPECT_THAT(again.report.imported, IsEmpty());
  EXPECT_EQ(again.snapshot->generation().number, 1);
  EXPECT_EQ(again.snapshot->source().digest, Digest());
}

TEST_F(IncrementalTest, EditingTheBinFileRecooksOnlyItsModel) {
  WriteWithBin("assets/a", 1);
  WriteWithBin("assets/b", 2);
  Cook();
  Write("assets/a.bin", MakeBin({.parts = {{"Body", 3}}}));
  EXPECT_THAT(Cook().imported, ElementsAre("assets/a.gltf"));
  EXPECT_THAT(Must(StartCooker()->Why("", "/Content/a.model")).reason, HasSubstr("assets/a.bin"));
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, AMissingBinIsAnErrorUntilItAppears) {
  WriteWithBin("assets/a", 1);
  Move("assets/a.bin", "a.bin");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("missing-buffer assets/a.gltf"));
  Move("a.bin", "assets/a.bin");
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
}

TEST_F(IncrementalTest, AnImporterCannotReadOutsideTheSourceFolders) {
  Write("secret.bin", MakeBin({}));
  Write("assets/a.gltf", MakeGltf({.bin = "../secret.bin"}));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("input-outside-sources assets/a.gltf"));
  // The same bytes are fine where the same name stays inside.
  Move("secret.bin", "assets/secret.bin");
  Move("assets/a.gltf", "assets/sub/a.gltf");
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
}

TEST_F(IncrementalTest, AnEditThatKeepsSizeAndMtimeIsCooked) {
  Write("assets/a.gltf", MakeGltf(1));
  Cook();
  struct stat before {};
  ASSERT_EQ(stat(Path("assets/a.gltf").c_str(), &before), 0);
  ASSERT_EQ(MakeGltf(2).size(), before.st_size);
  Write("assets/a.gltf", MakeGltf(2));
  const timespec times[] = {before.st_atim, before.st_mtim};
  ASSERT_EQ(utimensat(AT_FDCWD, Path("assets/a.gltf").c_str(), times, 0), 0);
  EXPECT_THAT(Cook().imported, ElementsAre("assets/a.gltf"));
}

TEST_F(IncrementalTest, TouchingOrMovingAFolderImportsNothing) {
  WriteWithBin("assets/old/a", 1);
  Write("assets/old/b.gltf", MakeGltf({.normal_image = "n.png"}));
  Write("assets/old/n.png", MakePng(1));
  Cook();
  MustBeOk(Touch(Path("assets/old/a.gltf")));
  MustBeOk(Touch(Path("assets/old/a.bin")));
  EXPECT_THAT(Must(StartCooker()->Status("")).report.pending, IsEmpty());
  EXPECT_THAT(Cook().imported, IsEmpty());
  Move("assets/old", "assets/deep/new");
  EXPECT_THAT(Cook().imported, IsEmpty());
  EXPECT_THAT(AssetPaths(), Contains("/Content/deep/new/n.tex"));
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, GoingBackToEarlierContentImportsNothingWithinTheCap) {
  for (const int shape : {1, 2}) {
    WriteWithBin("assets/a", shape);
    EXPECT_THAT(Cook().imported, ElementsAre("assets/a.gltf"));
  }
  WriteWithBin("assets/a", 1);
  EXPECT_THAT(Cook().imported, IsEmpty());
}

TEST_F(IncrementalTest, UnusedResultsAndOldGenerationsAreCollected) {
  Write("content.toml", "[cache]\nsize_mb = 1\n");
  const auto cooker = StartCooker();
  for (int shape = 0; shape < 40; ++shape) {
    Write("assets/a.gltf", MakeGltf({.parts = {{"Body", shape}}, .triangles = 4000}));
    Must(cooker->Cook({}));
  }
  EXPECT_LT(StoreSize(), 1'500'000);
  EXPECT_LE(Must(ListFolder(Path("content/cooked/.desktop"))).size(), 4);
  Write("assets/a.gltf", MakeGltf({.parts = {{"Body", 38}}, .triangles = 4000}));
  EXPECT_THAT(Must(cooker->Cook({})).report.imported, IsEmpty());
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, AnAtlasEmbeddedInManyModelsIsStoredOnce) {
  for (int i = 0; i < 10; ++i)
    Write(Cat("assets/m", i, ".gltf"),
          MakeGltf({.parts = {{"Body", i}}, .embedded_image = MakePng(7)}));
  Cook();
  EXPECT_THAT(AssetPaths(), Contains("/Content/m9.parts/Atlas.tex"));
  EXPECT_EQ(Must(LooseRoot::Mount(live_root()))->RowCount(ResourceKind::kTexture), 2);
  // Ten models, the atlas's file, and its one result.
  EXPECT_EQ(ReadTree(Path("content/store")).size(), 12);
}

TEST_F(IncrementalTest, AnImagesUsageFollowsItsMetaThenItsMaterialsThenItsName) {
  Write("assets/x.png", MakePng(1));
  Write("assets/rock_Normal.png", MakePng(2));
  Write("assets/bumpy.gltf", MakeGltf({.normal_image = "x.png"}));
  Cook();
  EXPECT_EQ(TextureAt("/Content/x.tex").usage, TextureUsage::kNormal);
  EXPECT_EQ(TextureAt("/Content/rock_Normal.tex").usage, TextureUsage::kNormal);

  Write("assets/painted.gltf", MakeGltf({.color_image = "x.png"}));
  Cook();
  EXPECT_EQ(TextureAt("/Content/x.tex").format, TextureFormat::kBc7Srgb);
  EXPECT_EQ(TextureAt("/Content/x.normal.tex").format, TextureFormat::kBc5);
  ExpectSameAsCleanCook();

  Write("assets/x.png.meta", R"({"settings": {"usage": "linear", "mips": false}})");
  Cook();
  EXPECT_EQ(TextureAt("/Content/x.tex").usage, TextureUsage::kLinear);
  EXPECT_EQ(TextureAt("/Content/x.color.tex").mips.size(), 1);
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, AMissingImageIsTheFallbackUntilItComesInAnyLetterCase) {
  Write("assets/a.gltf", MakeGltf({.color_image = "wood.png"}));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("missing-texture assets/a.gltf"));
  EXPECT_EQ(TextureAt("/Content/a.parts/_Missing.tex").references.rows[0].index, 0);
  Write("assets/Wood.PNG", MakePng(1));
  const ProjectReport report = Cook();
  EXPECT_THAT(report.imported, ElementsAre("assets/Wood.PNG"));
  EXPECT_THAT(Codes(report.diagnostics), ElementsAre("texture-case assets/a.gltf"));
  EXPECT_THAT(AssetPaths(), Not(Contains("/Content/a.parts/_Missing.tex")));
}

TEST_F(IncrementalTest, AFailingSourceKeepsItsLastGoodAssetsAndWhatTheyNeed) {
  Write("assets/a.gltf", MakeGltf({.color_image = "wood.png"}));
  Write("assets/wood.png", MakePng(1));
  Cook();
  const Hash128 good = Digest();
  Write("assets/a.gltf", "{");
  Remove("assets/wood.png");
  for (const size_t imports : {1, 0}) {
    const ProjectReport report = Cook();
    EXPECT_THAT(Codes(report.diagnostics), ElementsAre("invalid-json assets/a.gltf"));
    EXPECT_EQ(report.imported.size(), imports);
  }
  EXPECT_EQ(Digest(), good);
  const auto cooker = StartCooker();
  EXPECT_TRUE(Must(Must(cooker->TimelineOf(""))->Newest()->Find("/Content/a.model")).stale);
  EXPECT_EQ(Must(cooker->Why("", "assets/a.gltf")).state, "failing");
  Write("assets/a.gltf", MakeGltf(1));
  EXPECT_FALSE(Must(Must(cooker->Cook({})).snapshot->Find("/Content/a.model")).stale);
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, ARuleRecooksOnlyWhatItMatchesAndABrokenConfigLeavesTheOldOne) {
  Write("assets/big/a.gltf", MakeGltf(1));
  Write("assets/b.gltf", MakeGltf(2));
  Write("assets/wip/c.gltf", MakeGltf(3));
  Cook();
  Write("content.toml",
        "exclude = ['wip/']\n[[rule]]\nmatch = ['big/**']\nsettings = { scale = 2 }\n");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/big/a.gltf"));
  EXPECT_THAT(AssetPaths(), Not(Contains("/Content/wip/c.model")));
  EXPECT_TRUE(Has("assets/wip/c.gltf.meta"));
  ExpectSameAsCleanCook();
  const Hash128 digest = Digest();
  Write("content.toml", "exclude = [");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("invalid-config content.toml"));
  EXPECT_EQ(Digest(), digest);
}

TEST_F(IncrementalTest, TheFirstSourceFolderWinsAndOverridesTheOthersImages) {
  Write("content.toml",
        "[[source]]\npath = 'assets'\n[[source]]\npath = '../engine'\n[[source]]\npath = "
        "'tools'\nmount = '/Editor'\n");
  Write("assets/sky.png", MakePng(1));
  Write("../engine/sky.png", MakePng(2));
  Write("../engine/dome.gltf", MakeGltf({.color_image = "sky.png"}));
  Write("tools/gizmo.gltf", MakeGltf(1));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("shadowed ../engine/sky.png"));
  EXPECT_TRUE(Has("content/cooked/desktop/assets/_Editor/gizmo.model"));
  EXPECT_THAT(AssetPaths(), Not(Contains("/Content/dome.parts/_Missing.tex")));
  Remove("assets/sky.png");
  EXPECT_THAT(Cook().imported, ElementsAre("../engine/sky.png"));
  ExpectSameAsCleanCook();
}

TEST_F(IncrementalTest, EachProfileHasItsOwnRootAndCatchesUpWhenNextCooked) {
  Write("assets/a.gltf", MakeGltf(1));
  Cook();
  EXPECT_THAT(Cook({.profile = "raw"}).imported, IsEmpty());
  Write("assets/a.gltf", MakeGltf(2));
  Cook();
  const auto cooker = StartCooker();
  EXPECT_THAT(Must(cooker->Status("raw")).report.pending, ElementsAre("assets/a.gltf"));
  EXPECT_EQ(Must(cooker->Cook({.profile = "raw"})).snapshot->source().digest, Digest());
  EXPECT_TRUE(absl::IsInvalidArgument(cooker->Cook({.profile = "console"}).status()));
}

TEST_F(IncrementalTest, NamesThatCannotBeOrMayConfuseAreReported) {
  for (const char* name : {"a:b", "Tree", "tree", "aux", "Tree.parts/Body", "caf\xE9"})
    Write(Cat("assets/", name, ".gltf"), MakeGltf(1));
  EXPECT_THAT(
      Codes(Cook().diagnostics),
      ElementsAre("case-collision assets/Tree.gltf", "name-conflict assets/Tree.parts/Body.gltf",
                  "invalid-name assets/a:b.gltf", "unportable-name assets/aux.gltf",
                  "invalid-name assets/caf\xE9.gltf", "case-collision assets/tree.gltf"));
  Remove("assets/Tree.gltf");
  EXPECT_THAT(Codes(Cook().diagnostics, Severity::kError),
              ElementsAre("invalid-name assets/a:b.gltf", "invalid-name assets/caf\xE9.gltf"));
}

}  // namespace

TEST_F(IncrementalTest, AFolderThatWasFoundUnchangedHidesNoLaterChange) {
  const std::vector<std::function<void()>> changes = {
      [&] { Write("assets/deep/er/a.gltf", MakeGltf(2)); },
      [&] { Write("assets/deep/er/b.gltf", MakeGltf(3)); },
      [&] { Move("assets/deep/er/b.gltf", "assets/deep/er/c.gltf"); },
      [&] { Move("assets/deep/er", "assets/deep/est"); },
      [&] { Write("assets/deep/est/new/d.gltf", MakeGltf(4)); },
      [&] { Remove("assets/deep/est/a.gltf"); }};
  // Stamps are trusted only once the clock has moved on, so this may take a few cooks.
  const auto is_all_quiet = [&] {
    const auto catalog = Must(Catalog::Open(Path("content/catalog.db")));
    std::set<std::string> folders;
    for (const std::string& file : FileTable(catalog->database()).RegularFiles())
      folders.insert(DirName(file));
    for (const ListingRecord& listing : FileTable(catalog->database()).Listings())
      folders.erase(listing.folder);
    return folders.empty();
  };
  Write("assets/deep/er/a.gltf", MakeGltf(1));
  for (const auto& change : changes) {
    do {
      Cook();
    } while (!is_all_quiet());
    const Hash128 before = Digest();
    change();
    Cook();
    EXPECT_NE(Digest(), before);
    ExpectSameAsCleanCook();
  }
}

}  // namespace content
