#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/contract/settings.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

class SettingsTest : public testing::Test {
 protected:
  SettingsTest() {
    for (const Setting& row : rows_) table_.Add(row);
  }

  absl::Status Read(const std::string& name, std::string_view json) {
    return table_.Read(name, JsonDocument::Parse(json).value()->root(), values_);
  }
  Settings settings() const { return {table_, values_}; }

  const std::vector<Setting> rows_ = {
      Setting::Flag("flat", false, ""), Setting::Whole("side", 4, 4, 8, "").InStepsOf(2),
      Setting::Word("mood", "calm", {"calm", "wild"}, ""), Setting::References("swap", ""),
      Setting::Flag("secret", false, "").With(Setting::kInternal)};
  SettingTable table_;
  SettingValues values_;
};

TEST_F(SettingsTest, WhatIsNotSetHasItsRowsDefault) {
  ASSERT_TRUE(Read("mood", R"("Wild")").ok());
  EXPECT_EQ(settings().Word("mood"), "wild");
  EXPECT_EQ(settings().Number("side"), 4);
}

TEST_F(SettingsTest, ARefusalSaysWhatTheRowAllows) {
  EXPECT_THAT(Read("side", "5").ToString(), HasSubstr("side must be 4, 6 or 8"));
  EXPECT_THAT(Read("flat", "1").ToString(), HasSubstr("true or false"));
  EXPECT_THAT(Read("modo", "1").ToString(), HasSubstr("did you mean mood?"));
  EXPECT_TRUE(absl::IsNotFound(Read("secret", "true")));
  EXPECT_THAT(values_, IsEmpty());
}

TEST_F(SettingsTest, LayersMergeATableByItsEntries) {
  ASSERT_TRUE(Read("swap", R"({"a": "/C/a", "b": "/C/b"})").ok());
  SettingValues below = std::exchange(values_, {});
  ASSERT_TRUE(Read("swap", R"({"b": "/C/c"})").ok());
  Override(below, values_);
  EXPECT_THAT(Settings(table_, below).Entries("swap"),
              ElementsAre(Pair("a", "/C/a"), Pair("b", "/C/c")));
}

TEST_F(SettingsTest, AJobGetsOnlyItsOwnKindsRowsThatAreNotAtTheirDefaults) {
  ASSERT_TRUE(Read("flat", "true").ok() && Read("side", "4").ok() &&
              Read("mood", R"("wild")").ok());
  EXPECT_THAT(settings().ForJob({rows_[0], rows_[1]}), ElementsAre(Key("flat")));
}

TEST_F(SettingsTest, AStoredValueThatDoesNotFitItsRowIsRefused) {
  EXPECT_TRUE(table_.Check({{"side", {6}}}).ok());
  EXPECT_FALSE(table_.Check({{"side", {7}}}).ok());
  EXPECT_FALSE(table_.Check({{"mood", {}}}).ok());
}

}  // namespace
}  // namespace content
