#include "cooker/importers/mesh/part_names.h"

#include "base/text.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> Claim(const std::vector<std::string>& stems) {
  std::vector<WantedName> wanted;
  wanted.reserve(stems.size());
  for (const std::string& stem : stems) wanted.push_back({stem, "Image", ".tex"});
  std::vector<std::string> files;
  for (const PartName& name : PartNames().Claim(wanted))
    files.push_back(name.file + (name.positional ? "?" : ""));
  return files;
}

TEST(PartNames, AreSafeAsFileNames) {
  EXPECT_THAT(Claim({"a/b:c\n", "../up", " x. ", "NUL", "com1.a", "...", "caf\xE9", "e\xCC\x81"}),
              ElementsAre("a_b_c_.tex", "_up.tex", "x.tex", "_NUL.tex", "_com1.a.tex", "Image.tex?",
                          "caf_.tex", "\xC3\xA9.tex"));
}

TEST(PartNames, RepeatsInAnyCaseAreNumberedAroundWantedNames) {
  EXPECT_THAT(Claim({"Cube", "CUBE", "Cube_2"}),
              ElementsAre("Cube.tex?", "CUBE_3.tex?", "Cube_2.tex"));
}

TEST(PartNames, NeverTakeTheMissingTexturesName) {
  EXPECT_THAT(Claim({"_missing"}), ElementsAre("_missing_2.tex?"));
}

TEST(PartNames, LongOnesAreCutBetweenCharacters) {
  const std::string stem = Join(std::vector<std::string>(100, "\xE2\x9D\xA4"), "");
  for (const std::string& name : Claim({stem, stem})) {
    EXPECT_LE(name.size(), kMaxPartNameSize);
    EXPECT_TRUE(IsUtf8(name));
  }
}

}  // namespace

}  // namespace content
