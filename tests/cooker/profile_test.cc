#include "base/text.h"
#include "container/loose_root.h"
#include "cooker/project/config_template.h"
#include "cooker/project/glob.h"
#include "format/mesh.h"
#include "format/texture.h"
#include "gmock/gmock.h"
#include "tests/support/scratch_project.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ProfileTest : public testing::Test, public ScratchProject {
 protected:
  ProfileTest() {
    Write("assets/a.gltf", MakeGltf({.color_image = "wood.png", .normal_image = "bumps.png"}));
    Write("assets/wood.png", MakePng(1));
    Write("assets/bumps.png", MakePng(2));
    Write("assets/step.ogg", "sound");
  }

  std::vector<std::string> Imported(const std::string& profile) {
    return Must(cooker_->Cook({.profile = profile})).report.imported;
  }

  std::string Descriptor(const std::string& profile, const std::string& path) {
    const auto root = Must(LooseRoot::Mount(Path("content/cooked/" + profile)));
    return std::string(Must(root->ReadDescriptor(Must(root->Find(path)).key)).view());
  }

  std::string Format(const std::string& profile, const std::string& name) {
    const Texture texture = Must(DecodeTexture(Descriptor(profile, "/Content/" + name)));
    return Cat(TextureFormatName(texture.format), " ", texture.width);
  }

  uint32_t Stride(const std::string& profile) {
    return Must(DecodeMesh(Descriptor(profile, "/Content/a.parts/Body.mesh")))
        .submeshes[0]
        .vertices.stride;
  }

  std::unique_ptr<Cooker> cooker_ = StartCooker();
};

TEST_F(ProfileTest, EachHasItsOwnFormatsAndTheyShareWhatDoesNotDiffer) {
  EXPECT_EQ(Imported("desktop").size(), 4);
  EXPECT_THAT(Imported("raw"), ElementsAre("assets/bumps.png", "assets/wood.png"));
  EXPECT_THAT(Imported("mobile"),
              ElementsAre("assets/a.gltf", "assets/bumps.png", "assets/wood.png"));
  EXPECT_EQ(Format("desktop", "wood.tex"), "bc7-srgb 8");
  EXPECT_EQ(Format("desktop", "bumps.tex"), "bc5 8");
  EXPECT_EQ(Format("raw", "wood.tex"), "rgba8-srgb 8");
  EXPECT_THAT(Format("mobile", "wood.tex"), testing::StartsWith("astc"));
  EXPECT_LT(Stride("mobile"), Stride("desktop"));
}

TEST_F(ProfileTest, AChangeToOneProfileImportsNothingForTheOthers) {
  for (const char* profile : {"desktop", "mobile"}) Imported(profile);
  const Generation desktop = Must(cooker_->Cook({})).snapshot->generation();
  Write("content.toml",
        "[profile.mobile]\nsettings = { max_size = 4 }\n[profile.tiny]\ninherits = "
        "'mobile'\ntextures = 'bc'\n");
  EXPECT_THAT(Imported("mobile"), ElementsAre("assets/bumps.png", "assets/wood.png"));
  EXPECT_THAT(Format("mobile", "wood.tex"), testing::EndsWith(" 4"));
  EXPECT_THAT(Imported("desktop"), IsEmpty());
  EXPECT_EQ(Must(cooker_->Cook({})).snapshot->generation(), desktop);
  EXPECT_EQ(Must(cooker_->Why("desktop", "assets/step.ogg")).reason, "it was added");
  Imported("tiny");
  EXPECT_EQ(Format("tiny", "wood.tex"), "bc7-srgb 4");
}

TEST_F(ProfileTest, ASourceChoosesWithinWhatItsProfileAllows) {
  Write("content.toml",
        "[profile.mobile]\nsettings = { max_size = 4 }\n[[rule]]\nmatch = '*'\nsettings = { "
        "compression = 'bc1', max_size = 8, quantise = true }\n");
  for (const char* profile : {"desktop", "mobile", "raw"}) Imported(profile);
  EXPECT_EQ(Format("desktop", "wood.tex"), "bc1-srgb 8");
  EXPECT_THAT(Format("mobile", "wood.tex"), testing::MatchesRegex("astc.* 4"));
  EXPECT_EQ(Format("raw", "wood.tex"), "rgba8-srgb 8");
  EXPECT_GT(Stride("raw"), Stride("desktop"));
}

TEST_F(ProfileTest, AMaterialThatTestsAlphaRecooksItsImage) {
  Imported("desktop");
  Write("assets/Leaf.mat", R"({"shader": "s", "textures": {"albedo": "/Content/wood.tex"}})");
  EXPECT_THAT(Imported("desktop"), IsEmpty());
  Write("assets/Leaf.mat",
        R"({"shader": "s", "alpha_mode": "mask", "textures": {"albedo": "/Content/wood.tex"}})");
  EXPECT_THAT(Imported("desktop"), ElementsAre("assets/wood.png"));
}

TEST_F(ProfileTest, StatsCountSharedBytesOnceAndFindWhatNoSceneReaches) {
  Write("assets/audio/copy.ogg", std::string(5000, 'x'));
  Write("assets/audio/twin.ogg", std::string(5000, 'x'));
  Write(
      "assets/S.scene",
      R"({"nodes": [{"mesh": {"asset": "/Content/a.parts/Body.mesh"}, "extras": {"$ref": "/Content/audio/twin.ogg"}}]})");
  Imported("desktop");
  const ContentStats stats = Must(cooker_->Measure(""));
  EXPECT_EQ(stats.saved_by_sharing, 5000);
  EXPECT_THAT(stats.unreached, ElementsAre("/Content/audio/copy.ogg", "/Content/step.ogg"));
  EXPECT_EQ(Cat(stats.types[0].name, " ", stats.types[0].amount), Cat("raw ", 5005 + 3 * 84));
  EXPECT_EQ(Cat(stats.folders[0].name, " ", stats.folders[0].amount),
            Cat("/Content/audio ", 5000 + 2 * 84));
  EXPECT_EQ(stats.largest[1].amount, 5084);
  EXPECT_GE(stats.slowest_imports.size(), 5);

  Write("content.toml",
        "[[budget]]\nmatch = 'audio/'\ntotal_mb = 0.006\n[[budget]]\neach_mb = 0.004\nprofile = "
        "'raw'\n[[budget]]\ntotal_mb = 0.005\n");
  Imported("raw");
  EXPECT_THAT(Codes(Must(cooker_->CheckSizes(""))), ElementsAre("over-budget content.toml"));
  EXPECT_THAT(Codes(Must(cooker_->CheckSizes("raw"))),
              ElementsAre("over-budget assets/audio/copy.ogg", "over-budget assets/audio/twin.ogg",
                          "over-budget content.toml"));
}

TEST(ConfigTest, EachMistakeIsReportedAtItsLine) {
  Diagnostics found;
  EXPECT_FALSE(ParseConfig(R"(exlude = []
[profile.Big]
[profile.x]
inherits = "y"
[[rule]]
match = "*.c"
command = "cc {input}"
settings = { skip = ["light"], lods = 9 }
[[budget]]
[[mount]])",
                           AllKinds(), found));
  std::vector<uint32_t> lines;
  SortDiagnostics(found);
  for (const Diagnostic& diagnostic : found) lines.push_back(diagnostic.line);
  ASSERT_THAT(lines, ElementsAre(1, 2, 3, 7, 8, 8, 9, 10));
  EXPECT_THAT(found[0].message, testing::EndsWith("did you mean exclude?"));
  EXPECT_TRUE(ParseConfig(ConfigTemplate(testing::TempDir()), AllKinds(), found));
}

TEST(ConfigTest, GlobsReadAsInAGitignore) {
  EXPECT_TRUE(MatchesGlobs({"*.png"}, "a/b/c.png") && MatchesGlobs({"wip/"}, "a/wip/c.png") &&
              MatchesGlobs({"a/**/c.png"}, "a/c.png"));
  EXPECT_FALSE(MatchesGlobs({"/b"}, "a/b/c.png") || MatchesGlobs({"wip/"}, "wip") ||
               MatchesGlobs({"a/*.png"}, "a/b/c.png") ||
               MatchesGlobs({"*.png", "!keep.png"}, "keep.png"));
}

}  // namespace
}  // namespace content
