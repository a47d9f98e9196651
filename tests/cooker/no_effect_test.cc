// Nothing is without effect, or ships as garbage, in silence.

#include "base/archive.h"
#include "cooker/project/commands.h"
#include "cooker/project/diagnostic_codes.h"
#include "tests/cooker/authored_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class NoEffectTest : public testing::Test, public ScratchProject {
 protected:
  NoEffectTest() {
    Write("assets/props/Crate.gltf", MakeGltf({.parts = {{"Box", 1}, {"Lid", 2}}}));
    Write("assets/props/Post.gltf", MakeGltf(3));
    Write("assets/ui/Icon.png", MakePng(1));
    Write("assets/notes.txt", "");
    Write("assets/Oak.mat", R"({"shader": "lit"})");
  }

  std::vector<std::string> Said(const std::string& config) {
    Write("content.toml", config);
    std::vector<std::string> lines;
    for (const Diagnostic& diagnostic : Cook().diagnostics)
      lines.push_back(FormatDiagnostic(diagnostic));
    return lines;
  }
};

std::string RuleFor(const std::string& globs, const std::string& body = "settings.mips = false") {
  return Cat("[[rule]]\nmatch = [", globs, "]\n", body, "\n");
}

TEST_F(NoEffectTest, EachMistakeDrawsOneDiagnosticWithItsLikelyCause) {
  const std::pair<std::string, std::string> cases[] = {
      {RuleFor("'assets/ui/*.png'"), "relative to the source folder, so leave out assets/"},
      {RuleFor("'/Content/ui/**'"), "no virtual paths"},
      {RuleFor("'*.{png,jpg}'"), "braces"},
      {RuleFor("'ui\\*.png'"), "write / between"},
      {RuleFor("'./ui/*'"), "leave out ./"},
      {RuleFor("'*.png '"), "space"},
      {RuleFor("'*.PNG'"), "letter case"},
      {RuleFor("'*.tex'"), "what they cook to"},
      {RuleFor("'*.png', 'prosp/**'"), "did you mean props"},
      {RuleFor("'*.png', '!Icno.png'"), "\"!Icno.png\" matches no file"},
      {RuleFor("'*.txt'"), "matches no source"},
      {RuleFor("'ui/'", "settings.scale = 2"), "scale applies to none"},
      {RuleFor("'props/'", "settings.usage = 'normal'"), "usage applies to none"},
      {RuleFor("'*.txt'", "command = ['touch', '{output}']") +
           RuleFor("'notes.*'", "importer = 'raw'"),
       "command is never used: a later rule, as at line 4"},
      {RuleFor("'props/'", "settings.skip_nodes = ['Lid', 'Ldi']"),
       "Ldi, in the setting skip_nodes"},
      {RuleFor("'props/'", "settings.materials.Txture = '/Content/Oak.mat'"), "Txture, in"},
      {RuleFor("'prosp/'", "settings.materials.Txture = '/Content/Oak.mat'"), "matches no file"},
      {"[profile.desktop]\nsettings.skip_nodes = ['UCX_*']", "of the profile desktop"},
      {"exclude = ['wip/']", "the exclusion"},
      {"[[budget]]\nmatch = 'prosp/**'\ntotal_mb = 1", "the budget's glob"},
      {"[[budget]]\nmatch = '*.txt'\ntotal_mb = 1", "not sources"},
      {"[severity]\nmissing-textures = 'error'", "did you mean missing-texture"},
      {"[severity]\nduplicate-guid = 'note'", "errors stay errors"}};
  for (const auto& [config, cause] : cases) {
    EXPECT_THAT(Said(config), ElementsAre(testing::AllOf(HasSubstr(cause), HasSubstr(" note: "))));
    EXPECT_THAT(Said("version = 2\nmore_extensions = false\n" + config),
                ElementsAre(HasSubstr(" warning: ")));
  }
}

TEST_F(NoEffectTest, WhatHasAnEffectOnAnySourceIsNotReported) {
  Write("assets/cafe\xCC\x81/[1].png", MakePng(2));
  EXPECT_THAT(
      Said("exclude = ['*.txt']\n" + RuleFor("'props/Crate.gltf', '/ui', '**/I?o[n].*'") +
           RuleFor("'caf\xC3\xA9/\\[1\\].png'") +
           RuleFor("'**', '!Post.*'", "settings = { scale = 2, mips = false, skip_nodes = 'L*' }")),
      IsEmpty());
}

TEST_F(NoEffectTest, TheDiagnosticGoesWhenAFileComesToMatch) {
  const std::string config = RuleFor("'town/*.gltf'", "settings.skip_nodes = 'Body'");
  EXPECT_THAT(Said(config), testing::SizeIs(1));
  Write("assets/town/Well.gltf", MakeGltf({.parts = {{"Body", 1}, {"Roof", 2}}}));
  EXPECT_THAT(Said(config), IsEmpty());
}

TEST_F(NoEffectTest, WhatAMetaSetsToNoEffectIsReportedThere) {
  Write("assets/ui/Icon.png.meta", R"({"settings": {"scale": 2, "mips": false}})");
  Write(
      "assets/props/Post.gltf.meta",
      R"({"settings": {"mips": false, "skip_nodes": ["Bodi"], "materials": {"Elm": "/Content/Oak.mat"}}})");
  EXPECT_THAT(Said(""),
              ElementsAre(HasSubstr("Post.gltf.meta: note: Bodi, in the setting skip_nodes, names "
                                    "nothing in the source; did you mean Body?"),
                          HasSubstr("Elm"),
                          HasSubstr("Icon.png.meta:1:24: note: the setting scale does not apply")));
}

TEST_F(NoEffectTest, ACookCountsTheFilesThatNothingUses) {
  const TestModel model{.bin = "a.bin"};
  Write("assets/a.gltf", MakeGltf(model));
  Write("assets/a.bin", MakeBin(model));
  for (const char* name : {"a.blend", "b.BLEND", ".hidden", "a.gltf~"})
    Write(Cat("assets/", name), "");
  EXPECT_THAT(Cook().ignored, ElementsAre(Pair(".blend", 2), Pair(".txt", 1)));
  Write("content.toml", "exclude = ['*.png']\n" + RuleFor("'*.txt'", "importer = 'raw'"));
  EXPECT_THAT(Cook().ignored, ElementsAre(Pair(".blend", 2), Pair(".png", 1)));
}

TEST_F(NoEffectTest, BlocksThatTheProfilesDevicesCannotSampleAreReported) {
  std::string dds = Serialize(0x20534444U, 124U, 0U, 4U, 4U);
  dds.resize(136);
  dds.replace(80, 8, std::string("\4\0\0\0DXT1", 8));
  Write("assets/a.dds", dds);
  std::string ktx2 = "\xABKTX 20\xBB\r\n\x1A\n" + Serialize(157U, 1U, 4U, 4U, 0U, 0U, 1U, 1U);
  ktx2.resize(80);
  Write("assets/b.ktx2",
        ktx2 + Serialize(uint64_t{104}, uint64_t{16}, uint64_t{16}) + std::string(16, 0));
  const auto codes = [&](const char* profile) {
    return Codes(Cook({profile}).diagnostics, Severity::kNote);
  };
  EXPECT_THAT(codes("desktop"), ElementsAre("unsupported-gpu-format assets/b.ktx2"));
  EXPECT_THAT(codes("mobile"), ElementsAre("unsupported-gpu-format assets/a.dds"));
  EXPECT_THAT(codes("raw"), IsEmpty());
}

TEST_F(NoEffectTest, AnLfsPointerIsAnErrorForEveryKind) {
  Write("content.toml",
        RuleFor("'*.json'", "importer = 'data'") +
            RuleFor("'*.csv'", "command = ['cp', '{input}', '{output}']") +
            RuleFor("'notes.txt'", "command = ['cp', '{project}/big.bin', '{output}']"));
  MustBeOk(AllowCommands(root(), AllKinds()));
  const std::string pointer =
      "version https://git-lfs.github.com/spec/v1\r\noid sha256:0\r\nsize 9\r\n";
  Write("big.bin", pointer);
  std::vector<std::string> expected = {"lfs-pointer assets/notes.txt"};
  for (const char* name : {"a.wav", "a.lua", "a.scene", "b.prototype", "a.mat", "a.json", "a.csv",
                           "a.glb", "c.fbx", "a.png", "ui/Icon.png.meta"}) {
    Write(Cat("assets/", name), pointer);
    expected.push_back(Cat("lfs-pointer assets/", name));
  }
  EXPECT_THAT(Codes(Cook().diagnostics), testing::UnorderedElementsAreArray(expected));
}

TEST_F(NoEffectTest, AScriptWithTheMarksOfAConflictIsReported) {
  Write("assets/a.lua", "x = 1\r\n<<<<<<< HEAD\r\ny = 1\r\n=======\r\ny = 2\r\n>>>>>>> other\r\n");
  Write("assets/b.lua", "--[[\n=======\n>>>>>>> a heading\n]]");
  EXPECT_THAT(Said("version = 2"), ElementsAre(HasSubstr("a.lua:2:1: warning: it has the marks")));
}

TEST_F(NoEffectTest, EmptyMediaAreReportedAndAnEmptyScriptIsNot) {
  for (const char* name : {"a.OGG", "a.lua", "a.mp4", "a.ttf"}) Write(Cat("assets/", name), "");
  EXPECT_THAT(Said("version = 2"),
              ElementsAre(HasSubstr("warning: the audio"), HasSubstr("video"), HasSubstr("font")));
  EXPECT_THAT(AssetPaths(), testing::Contains("/Content/a.ttf"));
}

TEST_F(NoEffectTest, ACommandThatNamesAFolderRunsAgainWhenAnythingInItChanges) {
  Write("list.sh",
        "cd $1; (ls outside; cat assets/icons/*/*.txt) > $2 2>&1; echo o: $1/assets/icons "
        "$1/outside > $3");
  Write("content.toml",
        RuleFor("'notes.txt'",
                "command = ['sh', '{project}/list.sh', '{project}', '{output}', '{depfile}']"));
  MustBeOk(AllowCommands(root(), AllKinds()));
  Cook();
  for (const char* path : {"assets/icons/a/1.txt", "assets/icons/a/2.txt", "assets/icons/b/1.txt",
                           "assets/icons/a/1.txt", "outside/1", "outside/2"}) {
    Write(path, Digest().ToHex());
    EXPECT_THAT(Cook().imported, ElementsAre("assets/notes.txt")) << path;
    EXPECT_THAT(Cook().imported, IsEmpty());
  }
  Write("assets/icons/a/1.txt.meta", "");
  Write("outside/1", "Only names count there.");
  EXPECT_THAT(Cook().imported, IsEmpty());
  ExpectSameAsCleanCook();
}

TEST(DiagnosticCodesTest, TheManualHasEachCodeAndNoOther) {
  std::set<std::string> documented;
  const std::string manual = Must(ReadFile("docs/diagnostics.md"));
  for (const std::string_view line : Split(manual, '\n')) {
    if (!line.starts_with("| `")) continue;
    const std::vector<std::string_view> pieces = Split(Split(line, '|')[1], '`');
    for (size_t i = 1; i < pieces.size(); i += 2) documented.emplace(pieces[i]);
  }
  std::set<std::string> known(CodesOfErrors().begin(), CodesOfErrors().end());
  known.insert(CodesThatCanBeRegraded().begin(), CodesThatCanBeRegraded().end());
  EXPECT_EQ(known, documented);
}

}  // namespace
}  // namespace content
