#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file_system.h"
#include "cooker/identity/assign_identity.h"
#include "cooker/identity/meta.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

class AssignIdentityTest : public testing::Test, public SmallProject {
 protected:
  AssignIdentityTest() {
    Write("assets/a.txt", "a");
    Write("assets/a.txt.meta", WriteMeta({kGuid}, R"({"settings": {"width": 9}})"));
  }

  static constexpr Guid kGuid{0x1234};
};

TEST_F(AssignIdentityTest, ASourceGetsItsGuidAndSettingsFromItsMeta) {
  const IdentityChanges changes = Identify();
  EXPECT_THAT(changes.sources, ElementsAre(Key("assets/a.txt")));
  EXPECT_THAT(changes.names, ElementsAre("/Content/a.txt"));
  EXPECT_EQ(Source("assets/a.txt").identity.guid, kGuid);
  EXPECT_EQ(Source("assets/a.txt").settings.at("width").number, 9);
  EXPECT_THAT(Identify().sources, IsEmpty());
}

TEST_F(AssignIdentityTest, ASourceThatMovesWithoutItsMetaKeepsItsGuid) {
  Identify();
  ASSERT_TRUE(Rename(Path("assets/a.txt"), Path("assets/b.txt"), RenameMode::kReplace).ok());
  Identify();
  EXPECT_EQ(Source("assets/b.txt").identity.guid, kGuid);
}

TEST_F(AssignIdentityTest, ACopyDoesNotKeepTheOriginalsGuid) {
  Identify();
  Write("assets/0.txt", "a");
  Write("assets/0.txt.meta", Read("assets/a.txt.meta"));
  Identify();
  EXPECT_EQ(Source("assets/a.txt").identity.guid, kGuid);
  EXPECT_NE(Source("assets/0.txt").identity.guid, kGuid);
}

TEST_F(AssignIdentityTest, ABadSettingIsAnErrorAndNotADefault) {
  Write("assets/a.txt.meta", R"({"settings": {"width": 900}})");
  Identify();
  EXPECT_TRUE(HasErrors(Source("assets/a.txt").diagnostics()));
}

}  // namespace
}  // namespace content
