#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/jobs/result_check.h"
#include "cooker/jobs/result_store.h"
#include "cooker/testing/small_project.h"
#include "format/game_data.h"

namespace content {
namespace {

ImportResult OneRawAsset() {
  return {.products = {{.descriptor = EncodeRawAsset({{.rows = {{ResourceKind::kBuffer, 0}}}, 3})}},
          .payloads = {Payload::Of({.usage = BufferUsage::kStorage}, "abc")}};
}

class ResultStoreTest : public testing::Test, public SmallProject {
 protected:
  bool Finds(const std::string& input) {
    ResultStore::Hold hold(store_);
    return store_
        .Find(
            job_, [&](const std::string& /*name*/) { return HashBytes(input); }, hold)
        .has_value();
  }
  void Save(ResultStore::Hold& hold) {
    ASSERT_TRUE(store_.Save(job_, {{"input", HashBytes("old")}}, OneRawAsset(), hold).ok());
  }

  const Job job_{"text", "1", {}, HashBytes("source")};
  ResultStore store_{Path("store")};
};

TEST_F(ResultStoreTest, AResultIsFoundOnlyWhileItsInputsAreAsTheyWere) {
  ResultStore::Hold hold(store_);
  Save(hold);
  EXPECT_TRUE(Finds("old"));
  EXPECT_FALSE(Finds("new"));
}

TEST_F(ResultStoreTest, CollectingSparesWhatAJobStillHolds) {
  {
    ResultStore::Hold hold(store_);
    Save(hold);
    EXPECT_EQ(store_.Collect({}, 0, false).value().freed, 0);
    EXPECT_TRUE(Finds("old"));
  }
  EXPECT_GT(store_.Collect({}, 0, false).value().freed, 0);
  EXPECT_FALSE(Finds("old"));
}

TEST(ResultCheckTest, AResultThatNamesWhatItLacksIsRefused) {
  EXPECT_TRUE(CheckResult(OneRawAsset()).ok());
  const std::function<void(ImportResult&)> faults[] = {
      [](ImportResult& result) { result.payloads.clear(); },
      [](ImportResult& result) { result.payloads[0].bytes = "abd"; },
      [](ImportResult& result) { result.products.clear(); },
      [](ImportResult& result) { result.products[0].descriptor.pop_back(); },
      [](ImportResult& result) { result.products.push_back(result.products[0]); },
      [](ImportResult& result) {
        result.products.push_back({{"../up"}, result.products[0].descriptor});
      },
      [](ImportResult& result) { result.images = {{.embedded = 1}}; }};
  for (size_t i = 0; i < std::size(faults); ++i) {
    ImportResult result = OneRawAsset();
    faults[i](result);
    EXPECT_FALSE(CheckResult(result).ok()) << i;
  }
}

}  // namespace
}  // namespace content
