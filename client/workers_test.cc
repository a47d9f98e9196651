#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/workers.h"

namespace content {
namespace {

void RunUntil(Workers& workers, const bool& done) {
  while (!done) {
    workers.WaitForPosted(Workers::Clock::now() + std::chrono::minutes(1));
    workers.RunOnePosted();
  }
}

TEST(WorkersTest, WorkRunsElsewhereAndItsResultHereUnlessNobodyWantsIt) {
  Workers workers(1);
  const auto wanted = std::make_shared<int>();
  const std::thread::id here = std::this_thread::get_id();
  bool done = false;
  workers.Run({{}, LoadPriority()}, []() -> Workers::Task {
    ADD_FAILURE() << "nobody wanted this";
    return [] {};
  });
  workers.Run({wanted, LoadPriority()}, [&]() -> Workers::Task {
    EXPECT_NE(std::this_thread::get_id(), here);
    return [&] {
      EXPECT_EQ(std::this_thread::get_id(), here);
      done = true;
    };
  });
  RunUntil(workers, done);
}

}  // namespace
}  // namespace content
