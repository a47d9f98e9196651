#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file_system.h"
#include "base/path.h"
#include "client/asset_loader.h"
#include "container/loose_root.h"
#include "container/pack.h"
#include "container/validate.h"
#include "format/container_index.h"
#include "format/game_data.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

constexpr auto kLaterType = static_cast<AssetType>(100);

AssetKey KeyOf(const std::string& path) { return AssetKey::Of(VirtualPath::Trusted(path)); }

// A root, and a pak of it, from a later cooker: /C/known names /C/later, which names /C/leaf.
class LaterTypeTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    std::string later = EncodeDataAsset({{{{KeyOf("/C/leaf"), AssetType::kData}}}, "1"});
    later[6] = static_cast<char>(kLaterType);
    Add("/C/known", EncodeDataAsset({{{{KeyOf("/C/later"), kLaterType}}}, "0"}));
    Add("/C/later", later);
    Add("/C/leaf", EncodeDataAsset({.json = "2"}));
    ASSERT_TRUE(WriteFile(JoinPath(root_, kIndexFileName), EncodeIndex(index_)).ok());
    const auto root = LooseRoot::Mount(root_).value();
    ASSERT_TRUE(WritePak(*root, root->ListAll()->assets, pak_).ok());
    ASSERT_TRUE((GetParam() ? loader_.AddPakFile(pak_) : loader_.AddLooseCookedRoot(root_)).ok());
  }

  void Add(const std::string& text, const std::string& descriptor) {
    const VirtualPath path = VirtualPath::Trusted(text);
    const std::string file = JoinPath(root_, path.DescriptorPath());
    ASSERT_TRUE(MakeFolders(DirName(file)).ok() && WriteFile(file, descriptor).ok());
    index_.entries.push_back({KeyOf(text), path.DescriptorPath(), path,
                              DecodeBlob(descriptor)->type, descriptor.size(), Sha256(descriptor)});
  }

  const std::string root_ = JoinPath(testing::TempDir(), "later");
  const std::string pak_ = root_ + ".pak";
  ContainerIndex index_;
  AssetLoader loader_;
};

INSTANTIATE_TEST_SUITE_P(RootAndPak, LaterTypeTest, testing::Bool());

TEST_P(LaterTypeTest, WhatNamesItLoadsWithoutIt) {
  EXPECT_THAT(loader_.LoadNow("/C/known").value()->dependencies, IsEmpty());
}

TEST_P(LaterTypeTest, OnlyLoadingItIsRefused) {
  EXPECT_THAT(loader_.LoadNow("/C/later").status().ToString(), HasSubstr("of type 100"));
}

TEST_P(LaterTypeTest, AGamesOwnDecoderCanLoadIt) {
  loader_.SetDecoder(kLaterType, [](const Asset& /*asset*/, std::vector<AssetKey>& /*needs*/) {
    return std::any(7);
  });
  const AssetRef later = loader_.LoadNow("/C/known").value()->dependencies.at(KeyOf("/C/later"));
  EXPECT_EQ(*later->As<int>(), 7);
  EXPECT_THAT(later->dependencies, ElementsAre(Key(KeyOf("/C/leaf"))));
}

TEST_P(LaterTypeTest, ValidationGivesOneNote) {
  const Diagnostics found = ValidateRoot(GetParam() ? pak_ : root_).value();
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].code, "unknown-type");
  EXPECT_EQ(found[0].severity, Severity::kNote);
}

}  // namespace
}  // namespace content
