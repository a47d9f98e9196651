#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/queries/reports.h"
#include "cooker/testing/small_project.h"
#include "index/link_table.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class ReportsTest : public testing::Test, public SmallProject {
 protected:
  ReportsTest() {
    for (const char* path : {"assets/a.txt", "assets/b.txt", "assets/c.psd"}) Write(path, path);
    Identify();
    links_.MarkPending("assets/a.txt", "it is new");
    links_.Put({.source = "assets/b.txt",
                .failed = true,
                .diagnostics = {{Severity::kError, "too-wide", "assets/b.txt", "it is"}}});
  }

  std::string Why(const std::string& name) {
    const Explanation explanation = Explain(project(), database(), 1, name);
    return explanation.state + ": " + explanation.reason;
  }

  LinkTable links_{database(), 1};
};

TEST_F(ReportsTest, AReportListsWhatIsPendingAndWhatFailsInOneProfile) {
  const ProjectReport report = Report(project(), database(), {1}, {}, {});
  EXPECT_THAT(report.pending, ElementsAre("assets/a.txt"));
  EXPECT_THAT(report.failing, ElementsAre("assets/b.txt"));
  EXPECT_THAT(CodesOf(report.diagnostics), Contains("too-wide"));
  EXPECT_THAT(Report(project(), database(), {2}, {}, {}).failing, IsEmpty());
}

TEST_F(ReportsTest, WhyGivesTheRecordedReason) {
  EXPECT_EQ(Why("/Content/a.txt"), "pending: it is new");
  EXPECT_EQ(Why("assets/c.psd"), "ignored: no importer takes files of its kind");
}

TEST_F(ReportsTest, FilesThatAreNoSourcesAreCountedByExtension) {
  EXPECT_THAT(CountIgnored(project(), database()), ElementsAre(Pair(".psd", 1)));
}

}  // namespace
}  // namespace content
