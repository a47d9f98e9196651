#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file_system.h"
#include "cooker/scan/scanner.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

class ScannerTest : public testing::Test, public SmallProject {};

TEST_F(ScannerTest, ItGivesWhatCameChangedOrWent) {
  Write("assets/a.txt", "a");
  Write("assets/deep/b.txt", "b");
  EXPECT_THAT(Scan(), testing::IsSupersetOf({"assets/a.txt", "assets/deep/b.txt"}));
  Write("assets/a.txt", "c");
  ASSERT_TRUE(RemoveTree(Path("assets/deep")).ok());
  EXPECT_THAT(Scan(), testing::IsSupersetOf({"assets/a.txt", "assets/deep/b.txt"}));
  EXPECT_THAT(Scan(), Not(Contains("assets/deep/b.txt")));
}

TEST_F(ScannerTest, AHintLeadsOnlyToItsOwnPath) {
  Scan();
  Write("assets/a.txt", "a");
  Write("assets/b.txt", "b");
  EXPECT_THAT(Scan({.paths = {"assets/b.txt"}}), ElementsAre("assets/b.txt"));
}

TEST_F(ScannerTest, ALargeFileIsLeftForAnotherThreadToHash) {
  Scanner scanner(database(), nullptr);
  scanner.SetProject(shared_project());
  Write("assets/a.txt", "eight by");
  EXPECT_EQ(scanner.CurrentHash("assets/a.txt", 7), std::nullopt);
  EXPECT_EQ(scanner.CurrentHash("assets/a.txt", 8), HashBytes("eight by"));
  EXPECT_EQ(scanner.CurrentHash("assets/absent.txt"), Hash128{});
}

}  // namespace
}  // namespace content
