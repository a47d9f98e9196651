#include "base/text.h"
#include "container/loose_root.h"
#include "cooker/link/part_guids.h"
#include "tests/support/scratch_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kCrate[] = "assets/Crate.gltf";
constexpr char kCrateMeta[] = "assets/Crate.gltf.meta";

class IdentityTest : public testing::Test, public ScratchProject {
 protected:
  // The first version gives GUIDs that no later content would give by itself.
  IdentityTest() {
    Write(kCrate, MakeGltf({.parts = {{"Box", 8}, {"Lid", 9}}}));
    Cook();
    Export({{"Box", 1}, {"Lid", 2}});
    original_ = IdentityOf(kCrate);
  }

  Identity Export(const std::vector<TestPart>& parts) {
    Write(kCrate, MakeGltf({.parts = parts}));
    EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
    return IdentityOf(kCrate);
  }

  Identity original_;
};

TEST_F(IdentityTest, TwoPeopleWhoGetAFileWithoutItsMetaMakeTheSameMeta) {
  const ScratchProject one("one");
  const ScratchProject other("elsewhere");
  for (const ScratchProject* project : {&one, &other}) {
    project->Write(kCrate, Read(kCrate));
    project->Cook();
  }
  EXPECT_EQ(one.Read(kCrateMeta), other.Read(kCrateMeta));
}

TEST_F(IdentityTest, GuidsSurviveAMoveWithOrWithoutTheMeta) {
  Move(kCrate, "assets/a/One.gltf");
  Move(kCrateMeta, "assets/a/One.gltf.meta");
  Cook();
  EXPECT_EQ(IdentityOf("assets/a/One.gltf"), original_);
  Move("assets/a/One.gltf", "assets/b/Two.gltf");
  Cook();
  EXPECT_EQ(IdentityOf("assets/b/Two.gltf"), original_);
  EXPECT_FALSE(Has("assets/a/One.gltf.meta") || Has(".trash"));
  Move("assets/b/Two.gltf", "assets/Three.gltf");
  Remove("assets/b");
  const auto cooker = StartCooker();
  EXPECT_EQ(Must(Must(cooker->Cook({})).snapshot->Find(original_.guid.ToString())).path.str(),
            "/Content/Three.model");
}

TEST_F(IdentityTest, WithNoCatalogAMetaFollowsTheOnlyFileOfItsName) {
  Remove("content");
  Move(kCrate, "assets/moved/Crate.gltf");
  Cook();
  EXPECT_EQ(IdentityOf("assets/moved/Crate.gltf"), original_);
}

TEST_F(IdentityTest, GuidsSurviveTheLossOfEitherTheMetaOrTheCatalog) {
  Remove(kCrateMeta);
  EXPECT_THAT(Cook().imported, IsEmpty());
  EXPECT_EQ(IdentityOf(kCrate), original_);
  const Hash128 digest = Digest();
  Remove("content");
  Cook();
  EXPECT_EQ(IdentityOf(kCrate), original_);
  EXPECT_EQ(Digest(), digest);
}

TEST_F(IdentityTest, PartsKeepTheirGuidsByNameThenContentThenByBeingTheOnlyOneLeft) {
  const Guid box = original_.parts["Box.mesh"];
  const Guid lid = original_.parts["Lid.mesh"];
  Identity now = Export({{"Handle", 3}, {"Lid", 4}, {"Box", 1}});
  EXPECT_EQ(now.parts["Box.mesh"], box);
  EXPECT_EQ(now.parts["Lid.mesh"], lid);
  const Guid handle = now.parts["Handle.mesh"];

  now = Export({{"Top", 4}, {"Handle", 3}, {"Base", 1}});
  EXPECT_EQ(now.parts["Base.mesh"], box);
  EXPECT_EQ(now.parts["Top.mesh"], lid);
  EXPECT_EQ(now.nodes["Top"], original_.nodes["Lid"]);

  now = Export({{"Top", 4}, {"Grip", 5}, {"Base", 1}});
  EXPECT_EQ(now.parts["Grip.mesh"], handle);

  // Two changed in both name and shape: any pairing would be a guess.
  now = Export({{"X", 6}, {"Y", 7}, {"Base", 1}});
  EXPECT_FALSE(AssetGuids(now).contains(lid) || AssetGuids(now).contains(handle));
  EXPECT_EQ(Export({{"Top", 4}, {"Base", 1}}).parts["Top.mesh"], lid);
}

TEST_F(IdentityTest, PartsOfOneNameKeepTheirGuidsWhenReordered) {
  Identity before = Export({{"Cube", 1}, {"Cube", 2}});
  Identity after = Export({{"Cube", 2}, {"Cube", 1}});
  EXPECT_EQ(after.parts["Cube.mesh"], before.parts["Cube_2.mesh"]);
  EXPECT_EQ(after.parts["Cube_2.mesh"], before.parts["Cube.mesh"]);
}

TEST_F(IdentityTest, ACopyGetsNewGuidsAndTheOriginalKeepsItsOwn) {
  Copy(kCrate, "assets/A/Crate.gltf");
  Copy(kCrateMeta, "assets/A/Crate.gltf.meta");
  const ProjectReport frozen = Cook({.frozen = true});
  EXPECT_THAT(Codes(frozen.diagnostics), ElementsAre("duplicate-guid assets/A/Crate.gltf",
                                                     "duplicate-guid assets/Crate.gltf"));
  ExpectSameAsCleanCook(frozen.diagnostics);
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(IdentityOf(kCrate), original_);
  for (const Guid guid : AssetGuids(IdentityOf("assets/A/Crate.gltf")))
    EXPECT_FALSE(AssetGuids(original_).contains(guid));
}

TEST_F(IdentityTest, WithNoWayToTellTheCopyAnErrorNamesBoth) {
  Copy(kCrate, "assets/Twin.gltf");
  Copy(kCrateMeta, "assets/Twin.gltf.meta");
  Remove("content");
  const Diagnostics diagnostics = Cook().diagnostics;
  ASSERT_EQ(diagnostics.size(), 2);
  EXPECT_THAT(diagnostics[0].message,
              testing::AllOf(HasSubstr(kCrateMeta), HasSubstr("Twin.gltf.meta")));
  Remove("assets/Twin.gltf.meta");
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(IdentityOf(kCrate), original_);
}

TEST_F(IdentityTest, AMetaThatCannotBeReadIsNeverOverwritten) {
  const std::pair<std::string, std::string> cases[] = {
      {"{\n<<<<<<< ours\n\"guid\": \"1111111111111111\"\n=======\n>>>>>>> theirs\n}",
       "merge-conflict"},
      {"", "invalid-json"},
      {R"({"guid": 7})", "invalid-meta"},
      {R"({"version": 2})", "newer-version"},
      {R"({"settings": {"scale": "big"}})", "invalid-meta"}};
  const Hash128 digest = Digest();
  for (const auto& [text, code] : cases) {
    Write(kCrateMeta, text);
    EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre(Cat(code, " ", kCrateMeta)));
    EXPECT_EQ(Read(kCrateMeta), text);
    EXPECT_EQ(Digest(), digest);
  }
  Remove(kCrateMeta);
  Cook();
  EXPECT_EQ(IdentityOf(kCrate), original_);
}

TEST_F(IdentityTest, RewritingAMetaKeepsUnknownKeysCommentsAndLineEnds) {
  const std::string head =
      "{\r\n  // Ask before changing.\r\n  \"studio\": {\"id\": 12345678901234567890},\r\n";
  Write(kCrateMeta, Cat("\xEF\xBB\xBF", head, "  \"guid\": \"",
                        AsciiLower(original_.guid.ToString()), "\",\r\n}\r\n"));
  EXPECT_EQ(Export({{"Box", 1}, {"Extra", 5}}).guid, original_.guid);
  EXPECT_THAT(Read(kCrateMeta),
              testing::AllOf(testing::StartsWith(head), HasSubstr("\r\n    \"Extra.mesh\"")));
}

TEST_F(IdentityTest, AReadOnlyMetaIsLeftAloneWithAWarningUntilItIsWritable) {
  const std::string before = Read(kCrateMeta);
  Write(kCrate, MakeGltf({.parts = {{"Box", 1}, {"Lid", 2}, {"Extra", 3}}}));
  for (const char* path : {kCrate, kCrateMeta}) MustBeOk(SetPermissions(Path(path), 0444));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("meta-not-written assets/Crate.gltf"));
  EXPECT_EQ(Read(kCrateMeta), before);
  EXPECT_THAT(AssetPaths(), Contains("/Content/Crate.parts/Extra.mesh"));
  MustBeOk(SetPermissions(Path(kCrateMeta), 0644));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_TRUE(IdentityOf(kCrate).parts.contains("Extra.mesh"));
}

TEST_F(IdentityTest, APartThatReturnsDoesNotTakeItsGuidFromAnotherSource) {
  const std::string model = Read(kCrate);
  const std::string meta = Read(kCrateMeta);
  Export({{"Box", 1}});
  Write("assets/Old.gltf", model);
  Write("assets/Old.gltf.meta", meta);
  Cook();
  const Guid lid = original_.parts.at("Lid.mesh");
  ASSERT_EQ(IdentityOf("assets/Old.gltf").parts.at("Lid.mesh"), lid);
  EXPECT_NE(Export({{"Box", 1}, {"Lid", 2}}).parts.at("Lid.mesh"), lid);
  ExpectSameAsCleanCook();
}

TEST_F(IdentityTest, AnOrphanMetaGoesToTheTrashAndComesBackWithItsSource) {
  const std::string meta = Read(kCrateMeta);
  Remove(kCrate);
  Cook();
  EXPECT_THAT(ReadTree(Path("assets")), IsEmpty());
  EXPECT_EQ(Read(".trash/assets/Crate.gltf.meta"), meta);
  EXPECT_THAT(AssetPaths(), IsEmpty());
  Remove("content");
  EXPECT_EQ(Export({{"Box", 6}, {"Lid", 7}}), original_);
}

TEST_F(IdentityTest, FrozenWritesNothingUnderAssets) {
  Move(kCrate, "assets/Moved.gltf");
  Write("assets/New.gltf", MakeGltf(5));
  const auto before = ReadTree(Path("assets"));
  EXPECT_THAT(Codes(Cook({.frozen = true}).diagnostics),
              ElementsAre("missing-meta assets/Moved.gltf", "missing-meta assets/New.gltf"));
  EXPECT_EQ(ReadTree(Path("assets")), before);
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(IdentityOf("assets/Moved.gltf"), original_);
}

TEST_F(IdentityTest, TheSourceWithAMetaKeepsAContestedNameAndTheOtherRecordsItsSuffix) {
  Write("assets/Crate.glb", MakeGltf(5));
  EXPECT_THAT(Codes(Cook().diagnostics, Severity::kNote),
              ElementsAre("name-taken assets/Crate.glb"));
  EXPECT_EQ(IdentityOf("assets/Crate.glb").suffix, "_glb");
  // As it is once it has been submitted.
  MustBeOk(SetPermissions(Path("assets/Crate.glb.meta"), 0444));
  Remove(kCrate);
  Cook();
  EXPECT_THAT(AssetPaths(), Contains("/Content/Crate_glb.model"));
  ExpectSameAsCleanCook();
}

TEST_F(IdentityTest, CleanTakesOnlyOrphansAndUnmanagedSourcesAndOnlyToTheTrash) {
  Write("assets/Gone.gltf.meta", "{}");
  Write("assets/Loose.gltf", MakeGltf(5));
  Write("assets/notes.txt.meta", "another tool's");
  const auto before = ReadTree(Path("assets"));
  const auto cooker = StartCooker();
  EXPECT_THAT(Must(cooker->Clean({.dry_run = true, .unmanaged = true})).trashed,
              ElementsAre("assets/Gone.gltf.meta", "assets/Loose.gltf"));
  EXPECT_EQ(ReadTree(Path("assets")), before);
  const CleanReport report = Must(cooker->Clean({}));
  EXPECT_THAT(report.trashed, ElementsAre("assets/Gone.gltf.meta"));
  EXPECT_GT(report.freed_bytes, 0);
  EXPECT_THAT(Must(cooker->Clean({.unmanaged = true})).trashed, ElementsAre("assets/Loose.gltf"));
  EXPECT_EQ(Read(".trash/assets/Loose.gltf"), MakeGltf(5));
  EXPECT_THAT(Must(cooker->Cook({})).report.imported, IsEmpty());
}

TEST_F(IdentityTest, MoveTakesTheMetaAlongAndNeverReplacesAnything) {
  Write("assets/Other.gltf", MakeGltf(5));
  const auto cooker = StartCooker();
  EXPECT_TRUE(absl::IsAlreadyExists(cooker->Move({{kCrate}, "assets/Other.gltf"}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(cooker->Move({{kCrate}, "elsewhere/Crate.gltf"}).status()));
  EXPECT_TRUE(absl::IsNotFound(cooker->Move({{"assets/None.gltf"}, "assets/b.gltf"}).status()));
  EXPECT_EQ(Must(cooker->Move({{kCrate}, "assets/props/"})).moved[0].second,
            "assets/props/Crate.gltf");
  EXPECT_EQ(IdentityOf("assets/props/Crate.gltf"), original_);
}

}  // namespace

}  // namespace content
