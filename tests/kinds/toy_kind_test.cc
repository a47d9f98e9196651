// A kind that is all in this file, and that nothing else knows of.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "client/asset_loader.h"
#include "cooker/kinds/all_kinds.h"
#include "format/game_data.h"
#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

// A .sign file is a line with the path of any asset, and then a text. Its main asset is the text,
// `repeats` times. That needs the asset, and a part that has the text's length.
absl::StatusOr<ImportResult> ImportSign(const ImportRequest& request, const Settings& settings) {
  const size_t end = request.source.find('\n');
  if (end == std::string_view::npos) return ContentError("invalid-sign", "it has only one line");
  std::string text;
  for (int i = 0; i < settings.Number("repeats"); ++i) text += request.source.substr(end + 1);
  const RawAsset main{{.handles = {{Symbol{Symbol::Kind::kReference, 0}.ToKey(), AssetType::kRaw},
                                   {Symbol{Symbol::Kind::kProduct, 1}.ToKey(), AssetType::kData}},
                       .rows = {{ResourceKind::kBuffer, 0}}},
                      text.size()};
  return ImportResult{.products = {{{}, EncodeRawAsset(main)},
                                   {{"Length.data"}, EncodeDataAsset({.json = Cat(text.size())})}},
                      .payloads = {Payload::Of({.usage = BufferUsage::kStorage}, text)},
                      .references = {std::string(request.source.substr(0, end))}};
}

std::optional<std::string> RenameInSign(std::string_view bytes, const Renaming& renaming) {
  const std::string path(bytes.substr(0, bytes.find('\n')));
  return Cat(renaming(path).value_or(path), bytes.substr(path.size()));
}

// Before main(), so that the workers have it too.
[[maybe_unused]] const bool kAdded = [] {
  AddKind({.name = "sign",
           .extensions = {".sign"},
           .cooked_extension = ".sign",
           .settings = {Setting::Whole("repeats", 1, 1, 9, "How often the text is said.")},
           .import = ImportSign,
           .rename = RenameInSign});
  return true;
}();

class ToyKindTest : public testing::Test, public ScratchProject {
 protected:
  ToyKindTest() {
    Write("assets/Post.gltf", MakeGltf(1));
    Write("assets/Exit.sign", "/Content/Post.model\nout");
    EXPECT_THAT(Codes(daemon_.Cook().diagnostics), IsEmpty());
  }

  // As a game gets it from a pak of that one asset: its text, and then what it needs, by path.
  std::vector<std::string> Shipped(const std::string& path) const {
    EXPECT_EQ(Ctl(*this, {"pack", Path("sign.pak"), "--only", path}).exit_code, 0);
    AssetLoader loader;
    Must(loader.AddPakFile(Path("sign.pak")));
    const AssetRef sign = Must(loader.LoadNow(path));
    std::vector<std::string> found = {std::string(sign->resources.at(0).bytes.view())};
    for (const auto& [key, needed] : sign->dependencies) found.push_back(needed->info.path.str());
    std::sort(found.begin() + 1, found.end());
    return found;
  }

  RunningDaemon daemon_{*this};
};

TEST_F(ToyKindTest, ItCooksAndPacksWithWhatItNames) {
  EXPECT_THAT(Shipped("/Content/Exit.sign"),
              ElementsAre("out", "/Content/Exit.sign.parts/Length.data", "/Content/Post.model"));
  EXPECT_THAT(IdentityOf("assets/Exit.sign").parts, ElementsAre(Key("Length.data")));
  ExpectSameAsCleanCook();
}

TEST_F(ToyKindTest, ASaveOrItsSettingReloadsIt) {
  GenerationId before = daemon_.CatchUp()->generation();
  Write("assets/Exit.sign", "/Content/Post.model\ngo");
  daemon_.AwaitChange(before, "/Content/Exit.sign");

  before = daemon_.CatchUp()->generation();
  Write("content.toml", "[[rule]]\nmatch = '*'\nsettings = { repeats = 3 }\n");
  daemon_.AwaitChange(before, "/Content/Exit.sign.parts/Length.data");
  EXPECT_THAT(daemon_.Cook().imported, ElementsAre("assets/Exit.sign"));
  EXPECT_EQ(Shipped("/Content/Exit.sign")[0], "gogogo");

  Write("assets/Exit.sign.meta", R"({"settings": {"repeats": 10}})");
  EXPECT_THAT(daemon_.Cook().failing, ElementsAre("assets/Exit.sign"));
}

TEST_F(ToyKindTest, ItAndWhatItNamesCanMove) {
  const Identity identity = IdentityOf("assets/Exit.sign");
  EXPECT_EQ(Ctl(*this, {"mv", Path("assets/Post.gltf"), Path("assets/Pole.gltf")}).exit_code, 0);
  EXPECT_EQ(Ctl(*this, {"mv", Path("assets/Exit.sign"), Path("assets/Door.sign")}).exit_code, 0);
  EXPECT_THAT(Shipped("/Content/Door.sign"),
              ElementsAre("out", "/Content/Door.sign.parts/Length.data", "/Content/Pole.model"));
  EXPECT_EQ(IdentityOf("assets/Door.sign"), identity);
  ExpectSameAsCleanCook();
}

TEST_F(ToyKindTest, ItsReferenceFailsAndMendsWithTheSourceThatItNames) {
  Move("assets/Post.gltf", "Post.gltf");
  const Diagnostics diagnostics = daemon_.Cook().diagnostics;
  EXPECT_THAT(Codes(diagnostics), ElementsAre("unresolved-reference assets/Exit.sign"));
  ExpectSameAsCleanCook(diagnostics);
  Move("Post.gltf", "assets/Post.gltf");
  EXPECT_THAT(Codes(daemon_.Cook().diagnostics), IsEmpty());
  ExpectSameAsCleanCook();
}

}  // namespace
}  // namespace content
