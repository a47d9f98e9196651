#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/link/link.h"
#include "cooker/link/memory_view.h"
#include "cooker/testing/small_project.h"
#include "format/game_data.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;

// A .list file makes a main asset, which names its part and whatever the file's text names.
absl::StatusOr<ImportResult> ImportList(const ImportRequest& request,
                                        const Settings& /*settings*/) {
  DataAsset main{{.handles = {{Symbol{Symbol::Kind::kProduct, 1}.ToKey(), AssetType::kData}}}, "1"};
  ImportResult result;
  if (!request.source.empty()) {
    result.references = {std::string(request.source)};
    main.references.handles.push_back({Symbol{Symbol::Kind::kReference}.ToKey(), AssetType::kRaw});
  }
  result.products = {{{}, EncodeDataAsset(main)}, {{"Part.data"}, EncodeDataAsset({.json = "2"})}};
  return result;
}

KindTable ListKinds() {
  KindTable kinds;
  kinds.Add({.name = "list", .extensions = {".list"}, .import = ImportList});
  return kinds;
}

AssetKey KeyOf(const std::string& path) { return AssetKey::Of(VirtualPath::Trusted(path)); }

class LinkTest : public testing::Test {
 protected:
  const KindTable kinds_ = ListKinds();
  MemoryView view_{kinds_};
};

TEST_F(LinkTest, ItFirstNeedsItsJob) {
  view_.AddSource("assets/a.list");
  const Needs needs = std::get<Needs>(Link(view_.FactsOf("assets/a.list"), view_));
  ASSERT_EQ(needs.jobs.size(), 1);
  EXPECT_EQ(needs.jobs.begin()->second.importer, "list");
}

TEST_F(LinkTest, ProductsGetPathsGuidsAndEachOthersKeys) {
  view_.AddSource("assets/a.list");
  const Linked linked = view_.LinkFully("assets/a.list");
  ASSERT_EQ(linked.delta.assets.size(), 2);
  const LinkedAsset& part = linked.delta.assets[1];
  EXPECT_EQ(part.guid, linked.source.identity.parts.at("Part.data"));
  EXPECT_THAT(linked.delta.assets[0].needs,
              ElementsAre(AssetHandle{AssetKey::Of(part.path), AssetType::kData}));
  EXPECT_EQ(view_.LinkFully("assets/a.list").source, linked.source);
}

TEST_F(LinkTest, ItWaitsForTheSourceThatShouldMakeWhatItNames) {
  view_.AddSource("assets/a.list", "/Content/b.list");
  view_.AddSource("assets/b.list");
  SourceFacts facts = view_.FactsOf("assets/a.list");
  const Hash128 job = std::get<Needs>(Link(facts, view_)).jobs.begin()->first;
  facts.outcomes[job] = view_.LinkFully("assets/a.list").outcomes.at(0);
  EXPECT_THAT(std::get<Needs>(Link(facts, view_)).sources, ElementsAre("assets/b.list"));

  view_.LinkFully("assets/b.list");
  EXPECT_THAT(std::get<Linked>(Link(facts, view_)).delta.assets[0].needs,
              Contains(AssetHandle{KeyOf("/Content/b.list"), AssetType::kData}));
}

TEST_F(LinkTest, WhatItLookedForInVainIsAnErrorAndATopic) {
  view_.AddSource("assets/a.list", "/Content/b.list");
  const Linked linked = view_.LinkFully("assets/a.list");
  EXPECT_THAT(CodesOf(linked.diagnostics), ElementsAre("unresolved-reference"));
  EXPECT_THAT(linked.topics, Contains(AssetTopic(KeyOf("/Content/b.list"))));
}

}  // namespace
}  // namespace content
