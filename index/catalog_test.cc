#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file_system.h"
#include "base/path.h"
#include "index/catalog.h"
#include "index/link_table.h"
#include "index/read_catalog.h"
#include "index/root_table.h"
#include "index/schema.h"
#include "index/source_table.h"

namespace content {
namespace {

using testing::ElementsAre;

class CatalogTest : public testing::Test {
 protected:
  CatalogTest() { Catalog::Destroy(path_).IgnoreError(); }

  std::unique_ptr<Catalog> Open() const { return Catalog::Open(path_).value(); }

  const std::string path_ = JoinPath(testing::TempDir(), "catalog.db");
};

TEST_F(CatalogTest, OnlyWhatWasCommittedOutlastsIt) {
  auto catalog = Open();
  catalog->SetProperty("kept", "1");
  ASSERT_TRUE(catalog->Commit().ok());
  catalog->SetProperty("dropped", "1");
  EXPECT_TRUE(catalog->has_uncommitted_changes());
  catalog.reset();
  catalog = Open();
  EXPECT_EQ(catalog->Property("kept"), "1");
  EXPECT_EQ(catalog->Property("dropped"), "");
}

TEST_F(CatalogTest, AMistakeInOurSqlIsReportedAsOursAndIsNoDamage) {
  for (const char* sql : {"SELEKT 1", "SELECT nothing FROM sources", "SELECT * FROM nowhere",
                          "INSERT INTO profiles (name) VALUES ('twice'), ('twice')"}) {
    auto catalog = Open();
    ASSERT_TRUE(catalog->Commit().ok());
    catalog->database().Run(sql);
    const absl::Status failure = catalog->status();
    catalog.reset();
    EXPECT_TRUE(absl::IsInternal(Catalog::Diagnose(path_, failure))) << sql << ": " << failure;
  }
}

TEST_F(CatalogTest, ATableThatSomeoneDroppedIsDamage) {
  auto catalog = Open();
  catalog->database().Execute("DROP TABLE sources");
  ASSERT_TRUE(catalog->Commit().ok());
  SourceTable(catalog->database()).Present();
  const absl::Status failure = catalog->status();
  catalog.reset();
  EXPECT_TRUE(absl::IsDataLoss(Catalog::Diagnose(path_, failure)));
}

TEST_F(CatalogTest, ALaterSchemaIsRefusedAndLeftAsItIs) {
  Database::Open(path_, true).value()->Execute("PRAGMA user_version = 999");
  const std::string before = ReadFile(path_).value();
  EXPECT_TRUE(absl::IsFailedPrecondition(Catalog::Open(path_).status()));
  EXPECT_EQ(ReadFile(path_).value(), before);
}

TEST_F(CatalogTest, AReaderSeesOneCommitForAsLongAsItLives) {
  const auto catalog = Open();
  const auto readers = std::make_shared<CatalogReaders>(path_, catalog->history());
  const auto add = [&](const std::string& path) {
    SourceTable(catalog->database()).Put({.path = path, .state = SourceState::kPresent});
    return catalog->Commit();
  };
  ASSERT_TRUE(add("a").ok());
  const ReadCatalog early = readers->Begin().value();
  ASSERT_TRUE(add("b").ok());
  std::vector<std::string> seen;
  const auto look = [&](Database& database) { seen = SourceTable(database).Present(); };
  ASSERT_TRUE(early(look).ok());
  EXPECT_THAT(seen, ElementsAre("a"));
  ASSERT_TRUE(readers->Read(look).ok());
  EXPECT_THAT(seen, ElementsAre("a", "b"));
}

TEST_F(CatalogTest, ALinksInputsAndTopicsReplaceThoseOfItsLastLink) {
  const auto catalog = Open();
  LinkTable links(catalog->database(), 1);
  links.Put({.source = "a"});
  links.SetInputs("a", {{"changed", HashBytes("old")}, {"gone", {}}, {"kept", {}}});
  links.SetTopics("a", {1, UINT64_MAX});
  links.SetInputs("a", {{"changed", HashBytes("new")}, {"kept", {}}, {"new", {}}});
  links.SetTopics("a", {2, UINT64_MAX});
  EXPECT_THAT(links.InputsOf("a"), testing::ElementsAre("changed", "kept", "new"));
  EXPECT_EQ(LinkTable::ReadersOf(catalog->database(), "changed").at(0).hash, HashBytes("new"));
  EXPECT_FALSE(links.HasTopic(1));
  EXPECT_TRUE(links.HasTopic(2));
  EXPECT_TRUE(links.HasTopic(UINT64_MAX));
}

TEST_F(CatalogTest, AnAssetIsInTheGenerationsFromItsBirthUntilItsDeath) {
  const auto catalog = Open();
  const auto at = [&](uint64_t generation) {
    return RootTable(catalog->database(), 1, Generation{generation});
  };
  const VirtualPath path = VirtualPath::Trusted("/Content/a");
  const AssetKey key = AssetKey::Of(path);
  at(2).Add({.key = key, .path = path}, "bytes", {});
  at(4).Kill(at(3).Find(key).value_or(AssetRecord{}));
  for (const uint64_t generation : {1, 2, 3, 4})
    EXPECT_EQ(at(generation).Find(key).has_value(), generation == 2 || generation == 3);
}

}  // namespace
}  // namespace content
