#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include "base/parallel.h"
#include "cooker/jobs/job_budget.h"

namespace content {
namespace {

constexpr uint64_t kMegabyte = 1 << 20;

class JobBudgetTest : public testing::Test {
 protected:
  // Null if it would have to wait.
  std::unique_ptr<JobBudget::Share> Try(const Ticket& ticket, JobBudget::Need need = {}) {
    return budget_.Acquire(ticket, need, std::chrono::seconds(0)).value_or(nullptr);
  }

  std::atomic<bool> stop_ = false;
  const Ticket old_{{.epoch = 1}, stop_};
  const Ticket new_{{.epoch = 2}, stop_};
  JobBudget budget_;
};

TEST_F(JobBudgetTest, NoMoreJobsRunThanThereAreThreads) {
  budget_.SetSize(2, 1000);
  auto first = Try(old_);
  const auto second = Try(old_);
  ASSERT_TRUE(first && second);
  EXPECT_FALSE(Try(old_));
  first.reset();
  EXPECT_TRUE(Try(old_));
}

TEST_F(JobBudgetTest, AJobGetsOnlyTheThreadsThatAreIdle) {
  budget_.SetSize(2, 1000);
  const auto first = Try(old_);
  auto second = Try(old_);
  EXPECT_EQ(first->ClaimThreads(), 1);
  second.reset();
  EXPECT_EQ(first->ClaimThreads(), std::min<size_t>(2, CoreCount()));
}

TEST_F(JobBudgetTest, AJobWaitsForMemoryUnlessItIsAlone) {
  budget_.SetSize(32, 1000);
  const auto huge = Try(old_, {.bytes = 5000 * kMegabyte});
  EXPECT_TRUE(huge);
  EXPECT_FALSE(Try(old_, {.bytes = kMegabyte}));
}

TEST_F(JobBudgetTest, TheYoungestLargeJobGivesWayWhenMemoryRunsOut) {
  budget_.SetSize(32, 1000);
  const auto older = Try(old_);
  const auto younger = Try(old_);
  EXPECT_TRUE(younger->Use(600 * kMegabyte));
  EXPECT_TRUE(older->Use(600 * kMegabyte));
  EXPECT_FALSE(younger->Use(600 * kMegabyte));
}

TEST_F(JobBudgetTest, OneSmallNewerSaveStartsBeyondTheBudget) {
  budget_.SetSize(1, 1000);
  const auto texture = Try(old_);
  EXPECT_FALSE(Try(old_, {.is_small = true}));
  EXPECT_FALSE(Try(new_));
  EXPECT_FALSE(Try(new_, {.bytes = 2000 * kMegabyte, .is_small = true}));
  const auto save = Try(new_, {.is_small = true});
  EXPECT_TRUE(save);
  EXPECT_FALSE(Try(new_, {.is_small = true}));
}

TEST_F(JobBudgetTest, AStopEndsTheWait) {
  const auto first = Try(old_);
  auto waiting = std::async([&] { return budget_.Acquire(old_, {}).status(); });
  stop_ = true;
  budget_.Reconsider();
  EXPECT_TRUE(absl::IsCancelled(waiting.get()));
}

}  // namespace
}  // namespace content
