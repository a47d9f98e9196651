#include <sys/syscall.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "tests/daemon/running_daemon.h"
#include "tests/support/observed_disk.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class WatcherTest : public testing::Test, public ScratchProject {
 protected:
  WatcherTest() {
    Write("assets/a.gltf", MakeGltf(1));
    daemon_.emplace(*this);
    daemon_->Cook();
  }

  float Reach(const std::string& model) { return ReachOf(*daemon_->CatchUp(), model); }
  GenerationId Now() { return daemon_->CatchUp()->generation(); }

  void ExpectCaughtUp() {
    daemon_->CatchUp();
    ExpectSameAsCleanCook();
  }

  void Git(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "-C", root(), "-c", "user.name=test", "-c",
                                         "user.email=test@example.invalid", "-c", "gc.auto=0"});
    const Finished git = RunToEnd(arguments);
    ASSERT_EQ(git.exit_code, 0) << git.output;
  }

  std::optional<RunningDaemon> daemon_;
};

TEST_F(WatcherTest, EveryWayOfSavingReachesASubscriberUnasked) {
  const std::function<void(const std::string&)> ways[] = {
      [&](const std::string& bytes) { Write("assets/a.gltf", bytes); },
      [&](const std::string& bytes) {
        Write("assets/a.gltf.part", bytes);
        Move("assets/a.gltf.part", "assets/a.gltf");
      },
      [&](const std::string& bytes) {
        Remove("assets/a.gltf");
        Write("assets/a.gltf", bytes);
      },
      [&](const std::string& bytes) {
        Move("assets/a.gltf", "assets/a.gltf~");
        Write("assets/a.gltf", bytes);
      },
  };
  const Identity identity = IdentityOf("assets/a.gltf");
  int shape = 1;
  for (const auto& save : ways) {
    const GenerationId before = Now();
    save(MakeGltf(++shape));
    daemon_->AwaitChange(before, "/Content/a.parts/Body.mesh");
    EXPECT_EQ(ReachOf(*Must(daemon_->client().Open()), "/Content/a.model"), shape + 1);
    EXPECT_EQ(IdentityOf("assets/a.gltf"), identity);
  }
}

TEST_F(WatcherTest, ASlowWriteIsCookedWhenItEndsAndGetsTheMetaOfItsWholeContent) {
  const std::string bytes = MakeGltf(7);
  std::ofstream file(Path("assets/slow.gltf"));
  file << bytes.substr(0, 40) << std::flush;
  const GenerationId before = Now();
  EXPECT_FALSE(Has("assets/slow.gltf.meta"));
  file << bytes.substr(40);
  file.close();
  daemon_->AwaitChange(before, "/Content/slow.model");
  EXPECT_THAT(Codes(daemon_->Cook().diagnostics), IsEmpty());
}

TEST_F(WatcherTest, FoldersFilledAtOnceMovedInMovedOutOrReplacedStayWatched) {
  for (int i = 0; i < 30; ++i) Write(Cat("assets/new/", i, "/deep/m.gltf"), MakeGltf(i));
  ExpectCaughtUp();
  Write("outside/sub/in.gltf", MakeGltf(2));
  Move("outside", "assets/in");
  EXPECT_EQ(Reach("/Content/in/sub/in.model"), 3);
  Move("assets/in", "assets/renamed");
  Write("assets/renamed/sub/in.gltf", MakeGltf(3));
  EXPECT_EQ(Reach("/Content/renamed/sub/in.model"), 4);
  Write("assets/renamed/sub/in.gltf", MakeGltf(4));
  EXPECT_EQ(Reach("/Content/renamed/sub/in.model"), 5);
  Write("other/sub/in.gltf", MakeGltf(5));
  Move("assets/renamed", "out");
  Move("other", "assets/renamed");
  EXPECT_EQ(Reach("/Content/renamed/sub/in.model"), 6);
  Write("assets/renamed/sub/in.gltf", MakeGltf(6));
  Move("assets/new", "away");
  ExpectCaughtUp();
}

TEST_F(WatcherTest, AssetsItselfCanBeReplaced) {
  Move("assets", "old");
  EXPECT_THAT(Codes(daemon_->Cook().diagnostics), ElementsAre("source-folder-missing assets"));
  const GenerationId before = Now();
  Write("next/b.gltf", MakeGltf(2));
  Move("next", "assets");
  daemon_->AwaitChange(before, "/Content/b.model");
  Write("assets/b.gltf", MakeGltf(3));
  EXPECT_EQ(Reach("/Content/b.model"), 4);
}

TEST_F(WatcherTest, SymbolicLinksAreFollowedAndLoopsAreNot) {
  Write("library/shared/s.gltf", MakeGltf(2));
  Write("library/one.gltf", MakeGltf(3));
  MustBeOk(MakeSymlink("../library/shared", Path("assets/shared")));
  MustBeOk(MakeSymlink("../library/one.gltf", Path("assets/one.gltf")));
  MustBeOk(MakeSymlink(".", Path("assets/loop")));
  MustBeOk(MakeSymlink("..", Path("assets/up")));
  MustBeOk(MakeSymlink("self.gltf", Path("assets/self.gltf")));
  EXPECT_THAT(Codes(daemon_->Cook().diagnostics),
              ElementsAre("broken-link assets/loop", "broken-link assets/self.gltf",
                          "broken-link assets/up"));
  Write("library/shared/s.gltf", MakeGltf(4));
  EXPECT_EQ(Reach("/Content/shared/s.model"), 5);

  // No event in assets/ speaks of this one.
  const GenerationId before = Now();
  Write("library/one.gltf", MakeGltf(5));
  daemon_->AwaitChange(before, "/Content/one.parts/Body.mesh");
  Move("library/shared", "library/was");
  Write("library/shared/t.gltf", MakeGltf(6));
  ExpectCaughtUp();
}

TEST_F(WatcherTest, AGitCheckoutOfThousandsOfFilesIsFollowedAndLeavesTheTreeClean) {
  Git({"init", "-q", "-b", "small"});
  Git({"add", "."});
  Git({"commit", "-qm", "small"});
  Git({"checkout", "-qb", "large"});
  Generate(1200, 1);
  daemon_->Cook();
  const Hash128 large = Digest();
  Git({"add", "."});
  Git({"commit", "-qm", "large"});
  Git({"checkout", "-q", "small"});
  ExpectCaughtUp();
  Git({"checkout", "-q", "large"});
  daemon_->CatchUp();
  EXPECT_EQ(Digest(), large);
  EXPECT_EQ(RunToEnd({"git", "-C", root(), "status", "--porcelain"}).output, "");
}

TEST_F(WatcherTest, NoMetaIsWrittenInTheMiddleOfACheckoutOrRebase) {
  for (const std::string marker : {"index.lock", "rebase-merge/todo"}) {
    const std::string source = Cat("assets/", marker.substr(0, 5), ".gltf");
    Write(".git/" + marker, "");
    Write(source, MakeGltf(static_cast<int>(marker.size())));
    EXPECT_THAT(Codes(daemon_->Cook().diagnostics), ElementsAre("missing-meta " + source));
    EXPECT_FALSE(Has(source + ".meta"));
    Remove(".git");
    daemon_->CatchUp();
    EXPECT_TRUE(Has(source + ".meta"));
  }
}

TEST_F(WatcherTest, AWriteThatGaveNoEventIsFoundByTheNextFullScan) {
  DaemonOptions options = RunningDaemon::Automatic();
  options.between_full_scans = std::chrono::milliseconds(1);
  daemon_.emplace(*this, options);
  const GenerationId before = Now();
  MustBeOk(MakeHardLink(Path("assets/a.gltf"), Path("content/other-name")));
  Write("content/other-name", MakeGltf(2));
  daemon_->AwaitChange(before, "/Content/a.parts/Body.mesh");
}

TEST_F(WatcherTest, WritingAMetaSetsOffNoOtherCook) {
  Write("assets/b.gltf", MakeGltf(2));
  const GenerationId first = Now();
  ASSERT_TRUE(Has("assets/b.gltf.meta"));
  EXPECT_EQ(Now(), first);
  EXPECT_EQ(Must(daemon_->server().cooker().Why("", "assets/b.gltf")).reason, "it was added");
}

TEST_F(WatcherTest, TheWatcherLeavesAMetaWhoseSourceIsGone) {
  Remove("assets/a.gltf");
  EXPECT_THAT(Must(daemon_->CatchUp()->ListAll()).assets, IsEmpty());
  EXPECT_TRUE(Has("assets/a.gltf.meta"));
}

TEST_F(WatcherTest, AChangedConfigAppliesWithoutARestart) {
  const GenerationId before = Now();
  Write("content.toml", "[[rule]]\nmatch = '*.gltf'\nsettings = { scale = 10 }\n");
  daemon_->AwaitChange(before, "/Content/a.parts/Body.mesh");
  Write("content.toml", "[[rule]\n");
  Write("assets/a.gltf", MakeGltf(2));
  EXPECT_EQ(Reach("/Content/a.model"), 30);
  EXPECT_THAT(Codes(daemon_->Cook().diagnostics), ElementsAre("invalid-config content.toml"));
}

TEST_F(WatcherTest, RaisingALimitGivesWhatHitItAnotherTry) {
  Write("content.toml", "[limits]\njob_memory_mb = 1\n");
  Write("assets/b.gltf", MakeGltf(2));
  EXPECT_THAT(Codes(daemon_->Cook().diagnostics), ElementsAre("memory-limit assets/b.gltf"));
  Write("content.toml", "");
  EXPECT_EQ(Reach("/Content/b.model"), 3);
}

TEST_F(WatcherTest, OnStartItServesTheLastGenerationAndThenWhatChangedWhileItWasDown) {
  const GenerationId before = Now();
  daemon_.reset();
  Gate gate(Path("gate"));
  Write("assets/a.gltf", MakeGltf({.parts = {{"Body", 5}}, .generator = gate.spell()}));
  daemon_.emplace(*this);
  gate.AwaitArrival();
  EXPECT_EQ(ReachOf(*Must(daemon_->client().Open()), "/Content/a.model"), 2);
  gate.Open();
  daemon_->AwaitChange(before, "/Content/a.parts/Body.mesh");
}

TEST_F(WatcherTest, WithTooFewWatchesItPolls) {
  DaemonOptions options = RunningDaemon::Automatic();
  options.most_watches = 1;
  daemon_.reset();
  daemon_.emplace(*this, options);
  const GenerationId before = Now();
  Write("assets/sub/b.gltf", MakeGltf(2));
  daemon_->AwaitChange(before, "/Content/sub/b.model");
  Write("assets/sub/b.gltf", MakeGltf(3));
  EXPECT_EQ(Reach("/Content/sub/b.model"), 4);
}

TEST_F(WatcherTest, AWatchThatCannotBeAddedIsLogged) {
  daemon_.reset();
  WithFailingSystemCall(SYS_inotify_add_watch, EIO, [&] {
    Process daemon({kContentd, "--project", root()});
    EXPECT_THAT(daemon.ReadLineWith("").value_or(""), testing::HasSubstr("Polling for changes"));
    ASSERT_TRUE(daemon.ReadLineWith("listening on").has_value());
    Write("assets/b.gltf", MakeGltf(2));
    CtlJson(*this, {"cook"});
    EXPECT_THAT(AssetPaths(), Contains("/Content/b.model"));
  });
}

TEST_F(WatcherTest, AnOverflowOfTheEventQueueLeadsToARescan) {
  int queue_size = 0;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> queue_size;
  if (queue_size > 200'000) GTEST_SKIP() << "the event queue is too long to fill";
  daemon_.reset();
  const auto process = SpawnDaemon(*this);
  const Client client = Must(Client::ConnectToProject(root()));
  Must(client.Open(Client::Wait::kForSaves));
  kill(process->pid(), SIGSTOP);
  for (int i = 0; i < queue_size; ++i) Write(Cat("assets/noise", i % 2), "");
  Write("assets/a.gltf", MakeGltf(8));
  kill(process->pid(), SIGCONT);
  EXPECT_EQ(ReachOf(*Must(client.Open(Client::Wait::kForSaves)), "/Content/a.model"), 9);
  EXPECT_TRUE(process->ReadLineWith("scanning everything").has_value());
}

TEST_F(WatcherTest, CookRepairsDeletionsUnderARunningDaemon) {
  const Hash128 digest = Digest();
  for (const char* path :
       {"content/cooked/desktop/assets/a.parts/Body.mesh", "content/cooked/desktop/assets/a.parts",
        "content/cooked/desktop", "content/cooked", "content/catalog.db", "content"}) {
    SCOPED_TRACE(path);
    daemon_->Cook();
    Remove(path);
    EXPECT_EQ(Ctl(*this, {"cook"}).exit_code, 0);
    EXPECT_EQ(Digest(), digest);
  }
}

TEST_F(WatcherTest, AManualDaemonListsWhatChangedAndCooksWhenAsked) {
  daemon_.reset();
  daemon_.emplace(*this, DaemonOptions{});
  Write("assets/b.gltf", MakeGltf(2));
  EXPECT_THAT(Strings(CtlJson(*this, {"status"}).Find("pending")), ElementsAre("assets/b.gltf"));
  EXPECT_THAT(Strings(CtlJson(*this, {"validate"}, 1).Find("diagnostics"), "code"),
              ElementsAre("pending"));
  EXPECT_FALSE(Has("assets/b.gltf.meta"));
  EXPECT_THAT(daemon_->Cook().imported, ElementsAre("assets/b.gltf"));
  EXPECT_THAT(AssetPaths(), Contains("/Content/b.model"));
}

struct Work {
  int64_t file_operations = 0;
  int64_t sql_statements = 0;
  int64_t sql_steps = 0;
};

// The least of several edits, since whether a stamp is still too fresh to trust depends on timing.
Work WorkOfOneEdit(int sources) {
  const ScratchProject project;
  project.Generate(sources, 1);
  RunningDaemon daemon(project);
  Work least{INT64_MAX, INT64_MAX, INT64_MAX};
  for (int edit = 0; edit < 12; ++edit) {
    daemon.Cook();
    Work work{0, -ObservedDisk::sql_statements(), -ObservedDisk::sql_steps()};
    {
      // SQLite's page writes grow with the depth of its trees; its steps are counted instead.
      const ObservedDisk disk([&](FileOperation /*operation*/, const std::string& path) {
        work.file_operations += path.find("catalog.db") == std::string::npos ? 1 : 0;
        return 0;
      });
      project.Write("assets/props/area0/room0/prop1.gltf",
                    MakeGltf({.parts = {{"Body", 100'000 + edit}},
                              .color_image = "../../../textures/set0/image0.png"}));
      EXPECT_THAT(daemon.Cook().imported, ElementsAre("assets/props/area0/room0/prop1.gltf"));
    }
    least.file_operations = std::min(least.file_operations, work.file_operations);
    least.sql_statements =
        std::min(least.sql_statements, work.sql_statements + ObservedDisk::sql_statements());
    least.sql_steps = std::min(least.sql_steps, work.sql_steps + ObservedDisk::sql_steps());
  }
  std::cout << sources << " sources: " << least.file_operations << " file operations, "
            << least.sql_statements << " SQL statements, " << least.sql_steps << " SQL steps\n";
  return least;
}

TEST(ScaleTest, TheWorkOfOneEditDoesNotGrowWithTheProject) {
  const Work small = WorkOfOneEdit(1'000);
  const Work large = WorkOfOneEdit(10'000);
  ASSERT_GT(small.file_operations, 10);
  ASSERT_GT(small.sql_statements, 10);
  // The margin is for how often the cooker's thread happens to wake.
  EXPECT_LE(large.file_operations, small.file_operations * 5 / 4);
  EXPECT_LE(large.sql_statements, small.sql_statements * 5 / 4);
  EXPECT_LE(large.sql_steps, small.sql_steps * 5 / 4);
}

}  // namespace

}  // namespace content
