#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file_system.h"
#include "cooker/edits/clean.h"
#include "cooker/edits/move.h"
#include "cooker/edits/run_edit.h"
#include "cooker/identity/meta.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::ElementsAre;

class EditsTest : public testing::Test, public SmallProject {
 protected:
  EditsTest() {
    Write("assets/a.txt", "a");
    Write("assets/a.txt.meta", WriteMeta({Guid{7}}, ""));
    Write("assets/b.note", "/Content/a.txt");
  }

  absl::StatusOr<EditReport> MoveTo(const std::string& to) {
    std::optional<absl::StatusOr<EditReport>> outcome;
    const auto plan = [&](const EditContext& context) {
      return PlanMove(context, {{"assets/a.txt"}, to});
    };
    EXPECT_TRUE(RunEdit(context_, {}, plan, outcome).ok());
    return *outcome;
  }

  const EditContext context_{catalog(), [this]() -> const Project& { return project(); },
                             [this](const std::set<std::string>& /*paths*/, bool dry_run) {
                               Identify(!dry_run);
                               return catalog().status();
                             }};
};

TEST_F(EditsTest, AMoveTakesTheMetaAlongAndRewritesReferences) {
  EXPECT_THAT(MoveTo("assets/new/c.txt").value().rewritten, ElementsAre("assets/b.note"));
  EXPECT_EQ(Source("assets/new/c.txt").identity.guid, Guid{7});
  EXPECT_EQ(Read("assets/b.note"), "/Content/new/c.txt");
}

TEST_F(EditsTest, AMoveOntoAnotherFileChangesNothing) {
  Write("assets/c.txt", "c");
  EXPECT_FALSE(MoveTo("assets/c.txt").ok());
  EXPECT_EQ(Read("assets/a.txt") + Read("assets/c.txt") + Read("assets/b.note"),
            "ac/Content/a.txt");
}

TEST_F(EditsTest, CleanMovesAMetaWithNoSourceToTheTrash) {
  ASSERT_TRUE(RemoveFile(Path("assets/a.txt")).ok());
  EXPECT_THAT(CleanSourceFolders(context_, {.dry_run = true}).value().trashed,
              ElementsAre("assets/a.txt.meta"));
  EXPECT_TRUE(Exists(Path("assets/a.txt.meta")));
  EXPECT_THAT(CleanSourceFolders(context_, {}).value().trashed, ElementsAre("assets/a.txt.meta"));
  EXPECT_TRUE(Exists(Path(".trash/assets/a.txt.meta")));
}

}  // namespace
}  // namespace content
