#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/schedule/recent_topics.h"
#include "cooker/schedule/task_queue.h"

namespace content {
namespace {

using testing::ElementsAre;

TEST(TaskQueueTest, WhatIsAskedForComesFirstAndThenTheNewestSave) {
  TaskQueue queue;
  queue.Add({.source = "old", .epoch = 1});
  queue.Add({.source = "new scene", .epoch = 2, .order = Task::Order::kDocument});
  queue.Add({.source = "new tree", .epoch = 2});
  EXPECT_THAT(queue.Upcoming(9), ElementsAre("new tree", "new scene", "old"));
  Task& old = *queue.Find("old");
  queue.Update(old, [&] { old.asked_for = true; });
  EXPECT_EQ(queue.First(Task::State::kNew), &old);
}

TEST(TaskQueueTest, ABarrierWaitsOnlyForEarlierEpochs) {
  TaskQueue queue;
  queue.Add({.source = "a", .epoch = 1});
  queue.Add({.source = "b", .epoch = 3});
  EXPECT_TRUE(queue.HasTaskUpTo(2));
  queue.Remove("a");
  EXPECT_FALSE(queue.HasTaskUpTo(2));
}

TEST(RecentTopicsTest, ALinkIsOutdatedOnlyByLaterChangesToItsOwnTopics) {
  RecentTopics recent;
  const RecentTopics::Mark early = recent.Open();
  recent.NoteChange(7);
  const RecentTopics::Mark late = recent.Open();
  recent.NoteChange(8);
  EXPECT_TRUE(recent.AnyChangedSince(early, {7}));
  EXPECT_FALSE(recent.AnyChangedSince(late, {7, 9}));
  recent.Close(early);
  EXPECT_TRUE(recent.AnyChangedSince(late, {8}));
}

}  // namespace
}  // namespace content
