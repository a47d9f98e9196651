#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "cooker/identity/meta.h"
#include "cooker/identity/meta_merge.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string MetaWith(GuidsByName parts, GuidsByName gone = {}) {
  return WriteMeta({.guid = {99}, .parts = std::move(parts), .gone_parts = std::move(gone)}, "");
}

std::string Merged(const std::string& base, const std::string& ours, const std::string& theirs) {
  const MergedMeta merged = MergeMetas(base, ours, theirs, SmallKinds());
  EXPECT_THAT(merged.conflicts, IsEmpty());
  return merged.text;
}

TEST(MetaMergeTest, EachSidesPartsAreAddedRenamedAndGone) {
  EXPECT_EQ(Merged(MetaWith({{"a", {1}}, {"b", {2}}, {"c", {3}}}),
                   MetaWith({{"a", {1}}, {"b2", {2}}, {"c", {3}}, {"d", {4}}}),
                   MetaWith({{"a", {1}}, {"e", {5}}}, {{"b", {2}}, {"c", {3}}})),
            MetaWith({{"a", {1}}, {"b2", {2}}, {"d", {4}}, {"e", {5}}}, {{"c", {3}}}));
}

TEST(MetaMergeTest, APartThatOneSidePrunedAndTheOtherBroughtBackStays) {
  const std::string back = MetaWith({{"a", {1}}});
  EXPECT_EQ(Merged(MetaWith({}, {{"a", {1}}}), MetaWith({}), back), back);
  EXPECT_EQ(Merged(MetaWith({}, {{"a", {1}}}), back, MetaWith({})), back);
}

TEST(MetaMergeTest, OnlyWhatBothChangedIsMarked) {
  const MergedMeta merged =
      MergeMetas(MetaWith({{"z", {9}}}), MetaWith({{"a", {1}}, {"z", {9}}}),
                 MetaWith({{"a", {2}}, {"b", {3}}, {"z", {9}}}), SmallKinds());
  EXPECT_THAT(merged.conflicts, ElementsAre("a"));
  EXPECT_THAT(merged.text,
              HasSubstr("<<<<<<< ours\n    \"a\": \"0000000000000001\",\n=======\n"
                        "    \"a\": \"0000000000000002\",\n>>>>>>> theirs\n    \"b\""));
}

TEST(MetaMergeTest, TwoNewNamesForOnePartAreAConflict) {
  EXPECT_THAT(MergeMetas(MetaWith({{"a", {1}}}), MetaWith({{"b", {1}}}), MetaWith({{"c", {1}}}),
                         SmallKinds())
                  .conflicts,
              ElementsAre("b", "c"));
}

TEST(MetaMergeTest, UnknownKeysCommentsAndOurLineEndsStay) {
  EXPECT_EQ(
      Merged(R"({"version": 1, "old": 1, "studio": {"a": 1}})",
             "{\r\n  \"version\": 1, // Ours.\r\n  \"old\": 1,\r\n  \"studio\": {\"a\": 2}\r\n}",
             "\xEF\xBB\xBF{/* Theirs. */\"studio\": {\"a\": 1.0, \"b\": \"//\"}, \"version\": 1,}"),
      "/* Theirs. */\r\n{\r\n  \"version\": 1, // Ours.\r\n  \"studio\": {\"a\": 2,\r\n    "
      "\"b\": \"//\"}\r\n}");
}

TEST(MetaMergeTest, ASideThatCannotBeReadIsKeptWhole) {
  const MergedMeta merged = MergeMetas("", "{}\n", "{\"version\": 2}", SmallKinds());
  EXPECT_THAT(merged.conflicts, ElementsAre(HasSubstr("upgrade")));
  EXPECT_EQ(merged.text, "<<<<<<< ours\n{}\n=======\n{\"version\": 2}\n>>>>>>> theirs\n");
}

TEST(MetaTest, AMetaIsAsItWasOnceItsPartsAreBack) {
  const std::string before = MetaWith({{"a", {1}}, {"b", {2}}});
  const std::string between =
      WriteMeta({.guid = {99}, .parts = {{"a", {1}}}, .gone_parts = {{"b", {2}}}}, before);
  EXPECT_EQ(WriteMeta({.guid = {99}, .parts = {{"a", {1}}, {"b", {2}}}}, between), before);
}

TEST(MetaTest, AGoneEntryThatAnEarlierReleaseLeftBehindIsPassedOver) {
  Diagnostics diagnostics;
  const std::optional<Meta> meta = ParseMeta(
      MetaWith({{"a", {1}}}, {{"a", {2}}, {"b", {1}}, {"c", {3}}}), "", SmallKinds(), diagnostics);
  EXPECT_THAT(diagnostics, IsEmpty());
  EXPECT_EQ(meta.value_or(Meta{}).identity.gone_parts, (GuidsByName{{"c", {3}}}));
}

TEST(MetaTest, AStudiosOwnKeyOfTheSameNameStays) {
  Diagnostics diagnostics;
  const std::string text = R"({"version": 1, "gone": true, "earlier_names": ["a"]})";
  EXPECT_TRUE(ParseMeta(text, "", SmallKinds(), diagnostics));
  EXPECT_EQ(WriteMeta({}, text), text);
}

}  // namespace
}  // namespace content
