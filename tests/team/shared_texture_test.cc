// What the team has given is in the local store, like any other result.

#include <csignal>

#include "tests/team/running_server.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SharedTextureTest : public testing::Test, public ScratchProject {
 protected:
  static constexpr unsigned kSide = 512;

  SharedTextureTest() {
    JoinTeam(*this, {server_->address()});
    Write("assets/Wall.png", MakePng(1, kSide));
    CtlJson(*this, {"cook"});
  }

  void ExpectCookWithNoImportAndNoWarning() const {
    const Json report = CtlJson(*this, {"cook"});
    EXPECT_THAT(Strings(report.Find("imported")), IsEmpty());
    EXPECT_THAT(report.Find("diagnostics")->items, IsEmpty());
    ExpectSameAsCleanCook();
  }

  const ScratchProject home_{"server"};
  const std::unique_ptr<RunningServer> server_ = StartCookServer(home_);
};

TEST_F(SharedTextureTest, GoingBackToAnEarlierOneNeedsNoServer) {
  Write("assets/Wall.png", MakePng(2, kSide));
  CtlJson(*this, {"cook"});
  EXPECT_EQ(server_->process().Stop(SIGTERM), 0);
  for (const int seed : {1, 2, 1}) {
    Write("assets/Wall.png", MakePng(seed, kSide));
    ExpectCookWithNoImportAndNoWarning();
  }
}

TEST_F(SharedTextureTest, AMoveOrACopyNeedsNoServer) {
  EXPECT_EQ(server_->process().Stop(SIGTERM), 0);
  Move("assets/Wall.png", "assets/old/Wall.png");
  ExpectCookWithNoImportAndNoWarning();
  Copy("assets/old/Wall.png", "assets/Floor.png");
  ExpectCookWithNoImportAndNoWarning();
}

TEST_F(SharedTextureTest, ADeletedRootNeedsNoServer) {
  EXPECT_EQ(server_->process().Stop(SIGTERM), 0);
  Remove("content/cooked");
  ExpectCookWithNoImportAndNoWarning();
}

TEST_F(SharedTextureTest, AnotherProfileWithTheSameSettingsGetsItToo) {
  JoinTeam(*this, {server_->address()}, "[profile.twin]\n");
  EXPECT_THAT(CtlJson(*this, {"cook", "--profile", "twin"}).Find("diagnostics")->items, IsEmpty());
  EXPECT_EQ(server_->cooked(), 1);
  for (const std::string profile : {"desktop", "twin"})
    EXPECT_EQ(Ctl(*this, {"validate", "--profile", profile}).exit_code, 0) << profile;
}

}  // namespace
}  // namespace content
