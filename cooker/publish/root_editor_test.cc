#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/publish/root_editor.h"
#include "cooker/testing/small_project.h"
#include "format/descriptor.h"
#include "format/game_data.h"

namespace content {
namespace {

using testing::ElementsAre;

LinkedAsset DataAt(const std::string& path, const std::string& needed = "") {
  LinkedAsset asset{.path = VirtualPath::Trusted(path), .type = AssetType::kData};
  if (!needed.empty())
    asset.needs = {{AssetKey::Of(VirtualPath::Trusted(needed)), AssetType::kData}};
  asset.descriptor = EncodeDataAsset({{asset.needs}, "0"});
  asset.content = ContentHash(asset.path, asset.descriptor, {});
  asset.digest = Sha256(asset.descriptor);
  return asset;
}

class RootEditorTest : public testing::Test, public SmallProject {
 protected:
  void TearDown() override { EXPECT_TRUE(catalog().status().ok()) << catalog().status(); }

  // Returns whether that made a generation.
  bool Publish() {
    if (!editor_.DropUnneeded()) return false;
    std::set<std::string> unsynced;
    EXPECT_TRUE(editor_.Seal(unsynced).ok());
    state_.generation = editor_.next_generation();
    return true;
  }

  std::vector<std::string> Paths() const {
    std::vector<std::string> paths;
    for (const AssetRecord& asset : editor_.table().From("/", 10))
      paths.push_back(asset.path.str() + (asset.orphan ? " orphan" : asset.stale ? " stale" : ""));
    return paths;
  }

  RootState state_;
  RootEditor editor_{database(), 1, Path("assets"), state_};
};

TEST_F(RootEditorTest, AnAssetWithNoSourceStaysOnlyWhileAnotherNeedsIt) {
  editor_.Apply({"a", false, {DataAt("/C/a", "/C/b")}});
  editor_.Apply({"b", false, {DataAt("/C/b")}});
  Publish();
  editor_.Apply({"b"});
  Publish();
  EXPECT_THAT(Paths(), ElementsAre("/C/a", "/C/b orphan"));
  editor_.Apply({"a", false, {DataAt("/C/a")}});
  Publish();
  EXPECT_THAT(Paths(), ElementsAre("/C/a"));
}

TEST_F(RootEditorTest, BothVersionsOfAChangedAssetCanBeRead) {
  const LinkedAsset first = DataAt("/C/a");
  const LinkedAsset second = DataAt("/C/a", "/C/a");
  editor_.Apply({"a", false, {first}});
  const AssetChange change = editor_.Apply({"a", false, {second}}).at(0);
  EXPECT_EQ(editor_.table().Descriptor(change.before.value_or(AssetRecord{})), first.descriptor);
  EXPECT_EQ(editor_.table().Descriptor(change.after), second.descriptor);
}

TEST_F(RootEditorTest, AFailingSourceKeepsItsLastGoodAssets) {
  editor_.Apply({"a", false, {DataAt("/C/a")}});
  Publish();
  editor_.Apply({"a", true});
  EXPECT_THAT(Paths(), ElementsAre("/C/a stale"));
}

TEST_F(RootEditorTest, TheSameContentAgainMakesNoGeneration) {
  editor_.Apply({"a", false, {DataAt("/C/a")}});
  EXPECT_TRUE(Publish());
  editor_.Apply({"a", false, {DataAt("/C/a")}});
  EXPECT_FALSE(Publish());
}

}  // namespace
}  // namespace content
