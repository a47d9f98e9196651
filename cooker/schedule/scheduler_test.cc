// With kinds that need no worker, so that a test can hold a link wherever it likes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <latch>
#include "base/text.h"
#include "cooker/link/link_products.h"
#include "cooker/schedule/scheduler.h"
#include "cooker/testing/small_project.h"
#include "format/game_data.h"

namespace content {
namespace {

using testing::ElementsAre;

std::function<void(LinkContext&)>& OnLink() {
  static std::function<void(LinkContext&)> on_link;
  return on_link;
}

// A .ask file's asset says whether assets/b.txt is there.
void LinkAsk(LinkContext& link) {
  const bool found = link.FindSource("assets/b.txt").value_or(SourceSummary{}).present();
  if (OnLink()) OnLink()(link);
  link.Identify({}, {});
  link.Add(link.source().name, link.source().identity.guid,
           EncodeDataAsset({.json = found ? "true" : "false"}));
}

class SchedulerTest : public testing::Test, public SmallProject {
 protected:
  SchedulerTest() {
    kinds_.Add(
        {.name = "ask", .method = Kind::Method::kCopy, .extensions = {".ask"}, .link = LinkAsk});
    Write("content.toml", "[limits]\ntotal_threads = 2\n");
  }
  ~SchedulerTest() override {
    scheduler_.reset();
    OnLink() = nullptr;
  }

  void Start(std::chrono::seconds rest_after = std::chrono::hours(1)) {
    scheduler_ =
        Scheduler::Start(
            {.root = project().root(), .worker_program = "/bin/false", .rest_after = rest_after},
            kinds_)
            .value();
  }
  std::shared_ptr<const Snapshot> Cook(const std::string& profile = "") {
    return scheduler_->Cook({profile}).value().snapshot;
  }
  static std::string JsonOf(const Snapshot& snapshot, const std::string& path) {
    return DecodeDataAsset(snapshot.ReadDescriptor(snapshot.Find(path).value().key).value().view())
        .value()
        .json;
  }

  KindTable kinds_ = SmallKinds();
  std::unique_ptr<Scheduler> scheduler_;
};

TEST_F(SchedulerTest, LinksRunOnSeveralThreadsAtOnce) {
  std::latch both(2);
  OnLink() = [&](LinkContext& /*link*/) { both.arrive_and_wait(); };
  Write("assets/1.ask", "");
  Write("assets/2.ask", "");
  Start();
  EXPECT_EQ(Cook()->source().asset_count, 2);
}

TEST_F(SchedulerTest, ALinkWhoseLookUpChangedWhileItRanIsNeverPublished) {
  std::latch looked(1);
  std::latch changed(1);
  std::once_flag once;
  OnLink() = [&](LinkContext& /*link*/) {
    std::call_once(once, [&] {
      looked.count_down();
      changed.wait();
    });
  };
  Write("assets/a.ask", "");
  Start();
  auto first = std::async([&] { return Cook(); });
  looked.wait();
  Write("assets/b.txt", "b");
  EXPECT_TRUE(scheduler_->Cook({.only_barrier = true, .assets = {"/Content/b.txt"}}).ok());
  changed.count_down();
  EXPECT_EQ(JsonOf(*first.get(), "/Content/a.ask"), "true");
}

TEST_F(SchedulerTest, ABarrierWaitsOnlyForItsOwnProfile) {
  std::latch arrived(1);
  std::latch desktop_done(1);
  OnLink() = [&](LinkContext& link) {
    if (link.facts().profile != "mobile") return;
    arrived.count_down();
    desktop_done.wait();
  };
  Write("assets/a.ask", "");
  Start();
  auto mobile = std::async([&] { return Cook("mobile"); });
  arrived.wait();
  Write("assets/c.txt", "c");
  EXPECT_TRUE(Cook()->Find("/Content/c.txt").ok());
  desktop_done.count_down();
  EXPECT_TRUE(mobile.get()->Find("/Content/a.ask").ok());
}

TEST_F(SchedulerTest, AProfileThatNoClientAsksForRestsAndLaterCatchesUp) {
  std::atomic<int> mobile_links = 0;
  OnLink() = [&](LinkContext& link) { mobile_links += link.facts().profile == "mobile" ? 1 : 0; };
  Start(std::chrono::seconds(0));
  Cook("mobile");
  Write("assets/a.ask", "");
  Cook();
  EXPECT_EQ(mobile_links, 0);
  EXPECT_EQ(scheduler_->pending_count(), 0);
  EXPECT_EQ(JsonOf(*Cook("mobile"), "/Content/a.ask"), "false");
}

TEST_F(SchedulerTest, AQueryDoesNotHoldUpACook) {
  Write("assets/a.txt", "a");
  Start();
  Cook();
  const auto query = [&](const CookState& state) {
    return state.read([&](Database& database) {
      Write("assets/b.txt", "b");
      EXPECT_TRUE(Cook()->Find("/Content/b.txt").ok());
      EXPECT_THAT(SourceTable(database).Present(), ElementsAre("assets/a.txt"));
    });
  };
  EXPECT_TRUE(scheduler_->QueryAfresh("", query).ok());
}

TEST_F(SchedulerTest, AMistakeInOurSqlFailsTheRequestAndKeepsTheCatalog) {
  Write("assets/a.txt", "a");
  Start();
  const uint64_t history = Cook()->source().history;
  EXPECT_TRUE(absl::IsInternal(scheduler_->Call([](OpenProject& open) {
    open.catalog().database().Run("SELECT nothing FROM sources");
    return open.catalog().status();
  })));
  EXPECT_EQ(Cook()->source().history, history);
}

TEST_F(SchedulerTest, StoredSettingsThatDoNotFitAreReadAgainFromTheMeta) {
  Write("assets/a.ask", "");
  Write("assets/a.ask.meta", R"({"settings": {"width": 9}})");
  Start();
  Cook();
  double width = 0;
  OnLink() = [&](LinkContext& link) { width = link.settings().Number("width"); };
  const auto damage = [](OpenProject& open) {
    open.catalog().database().Run("UPDATE sources SET settings = ?",
                                  SettingValues{{"width", {-1}}});
    return open.catalog().Commit();
  };
  ASSERT_TRUE(scheduler_->Call(damage).ok());
  Write("assets/b.txt", "b");
  Cook();
  EXPECT_EQ(width, 9);
}

}  // namespace
}  // namespace content
