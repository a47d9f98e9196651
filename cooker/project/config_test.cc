#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/project/config.h"
#include "cooker/project/config_template.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<VersionDefault> kDefaults = {{"settings.width", {"80", "100"}},
                                               {"severity.name-taken", {"'note'", "'warning'"}}};

Config Parsed(const std::string& text) {
  Diagnostics diagnostics;
  Config config = ParseConfig(text, SmallKinds(), diagnostics, kDefaults).value_or(Config{});
  EXPECT_THAT(CodesOf(diagnostics), IsEmpty()) << text;
  return config;
}

double WidthIn(const std::string& text, const std::string& profile = "desktop") {
  return Parsed(text).profiles.at(profile).Apply(SmallKinds().settings(), {}).at("width").number;
}

TEST(ConfigTest, TheVersionChoosesAColumnOfDefaults) {
  EXPECT_EQ(WidthIn(""), 80);
  EXPECT_EQ(WidthIn("version = 1"), 80);
  EXPECT_EQ(WidthIn("version = 2"), 100);
  EXPECT_EQ(WidthIn("version = 2\n[profile.own]", "own"), 100);
  EXPECT_EQ(Parsed("").severities.at("name-taken"), Severity::kNote);
  EXPECT_EQ(Parsed("version = 2").severities.at("name-taken"), Severity::kWarning);
}

TEST(ConfigTest, AProjectsOwnWordBeatsEitherColumn) {
  EXPECT_EQ(WidthIn("version = 2\n[profile.desktop]\nsettings = { width = 7 }"), 7);
  EXPECT_EQ(Parsed("version = 2\n[severity]\nname-taken = 'note'").severities.at("name-taken"),
            Severity::kNote);
}

TEST(ConfigTest, ALaterVersionIsRefusedAsThat) {
  Diagnostics diagnostics;
  EXPECT_FALSE(ParseConfig("version = 3\nnew_key = 1", SmallKinds(), diagnostics));
  EXPECT_THAT(CodesOf(diagnostics), ElementsAre("newer-version"));
}

TEST(ConfigTest, AVersionOrACountThatIsNoWholeNumberIsRefused) {
  for (const char* text :
       {"version = 0", "version = '2'", "version = 1.5", "limits.total_threads = 1.5"}) {
    Diagnostics diagnostics;
    EXPECT_FALSE(ParseConfig(text, SmallKinds(), diagnostics)) << text;
    EXPECT_THAT(CodesOf(diagnostics), ElementsAre("invalid-config")) << text;
  }
}

TEST(ConfigTest, NoJobMayHaveMoreMemoryThanAllTogether) {
  const Config config = Parsed("[limits]\ntotal_threads = 3\ntotal_memory_mb = 500");
  EXPECT_EQ(config.total_limits.threads, 3);
  EXPECT_EQ(config.limits.memory_mb, 500);
}

TEST(ConfigTest, TheTemplateHasTheNewestVersionOnlyWhereThereAreNoMetas) {
  const SmallProject small;
  small.Write("assets/deep/a.txt", "");
  EXPECT_THAT(ConfigTemplate(small.project().root()), HasSubstr("\nversion = 2\n"));
  small.Write("assets/deep/a.txt.meta", "{}");
  EXPECT_THAT(ConfigTemplate(small.project().root()), HasSubstr("\nversion = 1\n"));
}

TEST(ProjectTest, AFilesKindGoesByRulesAndThenByItsExtension) {
  const Project project("/game",
                        Parsed("exclude = ['old/']\n[[rule]]\nmatch = '*.md'\nimporter = 'text'"),
                        SmallKinds());
  const auto kind_of = [&](const std::string& path) {
    const std::optional<SourceKind> found = project.Classify(path);
    return found ? found->kind->name + " " + found->stem : "";
  };
  EXPECT_EQ(kind_of("assets/a/B.NOTE"), "note /Content/a/B");
  EXPECT_EQ(kind_of("assets/a.md"), "text /Content/a");
  for (const char* path : {"assets/a.psd", "assets/old/a.txt", "assets/.a.txt", "a.txt"})
    EXPECT_EQ(kind_of(path), "") << path;
}

}  // namespace
}  // namespace content
