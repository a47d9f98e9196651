#include <future>

#include "base/text.h"
#include "container/loose_root.h"
#include "tests/support/process.h"
#include "tests/support/scratch_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class IsolationTest : public testing::Test, public ScratchProject {
 protected:
  void ExpectOnlyItFails(const std::string& spell, const std::string& code) {
    Write("assets/bad.gltf", MakeGltf({.generator = spell}));
    Write("assets/good.gltf", MakeGltf(1));
    const auto cooker = StartCooker();
    EXPECT_THAT(Codes(Must(cooker->Cook({.jobs = 1})).report.diagnostics),
                ElementsAre(code + " assets/bad.gltf"));
    EXPECT_THAT(AssetPaths(), Contains("/Content/good.model"));
    // Such a failure is not cached.
    EXPECT_THAT(Must(cooker->Cook({})).report.imported, ElementsAre("assets/bad.gltf"));
  }
};

TEST_F(IsolationTest, ACrashFailsOnlyItsSource) {
  ExpectOnlyItFails("test:crash", "importer-crashed");
}

TEST_F(IsolationTest, AHangFailsOnlyItsSource) {
  Write("assets/good.gltf", MakeGltf(1));
  Cook();  // So that a slow machine cannot take the good one past the limit.
  Write("content.toml", "[limits]\njob_seconds = 0.2\n");
  ExpectOnlyItFails("test:hang", "time-limit");
}

TEST_F(IsolationTest, ExhaustingMemoryFailsOnlyItsSource) {
  Write("content.toml", "[limits]\njob_memory_mb = 400\n");
  ExpectOnlyItFails("test:hog", "memory-limit");
}

TEST_F(IsolationTest, AResultThatNamesWhatItLacksFailsOnlyItsSource) {
  ExpectOnlyItFails("test:lie", "importer-crashed");
}

TEST_F(IsolationTest, AuthoredFilesAndDataAreUnderTheJobLimits) {
  std::string zeros = "[0";
  while (zeros.size() < (24U << 20)) zeros += ",0";
  Write("assets/big.json", zeros + "]");
  Write("assets/big.scene", Cat(R"({"nodes": [{"extras": {"a": )", zeros, "]}}]}"));
  std::string references = "[0";
  while (references.size() < (24U << 20)) references += R"(,{"$ref":"/Content/small.scene"})";
  Write("assets/references.json", references + "]");
  Write("assets/small.scene", "{}");
  const auto cook_within = [&](int megabytes) {
    Write("content.toml", Cat("[limits]\njob_memory_mb = ", megabytes,
                              "\n[[rule]]\nmatch = '*.json'\nimporter = 'data'\n"));
    return Codes(Cook().diagnostics);
  };
  EXPECT_THAT(cook_within(60),
              ElementsAre("memory-limit assets/big.json", "memory-limit assets/big.scene",
                          "memory-limit assets/references.json"));
  EXPECT_THAT(AssetPaths(), ElementsAre("/Content/small.scene"));
  EXPECT_THAT(cook_within(10 * 24), IsEmpty());
}

TEST_F(IsolationTest, ASmallSaveDoesNotWaitForAJobThatHasEveryThread) {
  Gate gate(Path("gate"));
  Write("content.toml", "[limits]\ntotal_threads = 1\n");
  Write("assets/slow.gltf", MakeGltf({.generator = gate.spell()}));
  const auto cooker = StartCooker();
  auto cook = std::async([&] { return Must(cooker->Cook({})).report; });
  gate.AwaitArrival();
  Write("assets/save.gltf", MakeGltf(1));
  EXPECT_TRUE(Must(cooker->Cook({.only_barrier = true, .assets = {"/Content/save.model"}}))
                  .snapshot->Find("/Content/save.model")
                  .ok());
  gate.Open();
  cook.get();
}

TEST_F(IsolationTest, ALargeSceneThatFollowsASaveDoesNotWaitEither) {
  Write("content.toml", "[limits]\ntotal_threads = 1\n");
  Write("assets/save.gltf", MakeGltf(1));
  Write("assets/large.scene",
        R"({"nodes": [{"prototype": "/Content/save.model"}]})" + std::string(5 << 20, ' '));
  const auto cooker = StartCooker();
  Must(cooker->Cook({}));
  Gate gate(Path("gate"));
  Write("assets/slow.gltf", MakeGltf({.generator = gate.spell()}));
  auto cook = std::async([&] { return Must(cooker->Cook({})).report; });
  gate.AwaitArrival();
  Write("assets/save.gltf", MakeGltf({.parts = {{"Lid", 2}, {"Box", 3}}}));
  EXPECT_TRUE(Must(cooker->Cook({.only_barrier = true, .assets = {"/Content/large.scene"}}))
                  .snapshot->Find("/Content/save.parts/Lid.mesh")
                  .ok());
  gate.Open();
  cook.get();
}

TEST_F(IsolationTest, AMoveRewritesALargeFileUnderTheJobLimits) {
  std::string data = R"([{"$ref": "/Content/a.wav"})";
  while (data.size() < (12U << 20)) data += ",0";
  Write("assets/a.wav", "a");
  Write("assets/big.json", data + "]");
  const auto move_within = [&](int megabytes, const std::string& from, const std::string& to) {
    Write("content.toml", Cat("[limits]\njob_memory_mb = ", megabytes,
                              "\n[[rule]]\nmatch = '*.json'\nimporter = 'data'\n"));
    return Must(StartCooker()->Move({{from}, to}));
  };
  EXPECT_THAT(move_within(500, "assets/a.wav", "assets/b.wav").rewritten,
              ElementsAre("assets/big.json"));
  EXPECT_TRUE(Read("assets/big.json").starts_with(R"([{"$ref": "/Content/b.wav"},0)"));
  const EditReport report = move_within(40, "assets/b.wav", "assets/c.wav");
  ASSERT_THAT(Codes(report.diagnostics), ElementsAre("not-rewritten assets/big.json"));
  EXPECT_THAT(report.diagnostics[0].message, testing::HasSubstr("job_memory_mb"));
}

TEST_F(IsolationTest, CleaningKeepsTheResultsOfACookInProgress) {
  Gate gate(Path("gate"));
  Write("assets/a.gltf", MakeGltf({.embedded_image = MakePng(1) + gate.spell() + '"'}));
  const auto cooker = StartCooker();
  auto cook = std::async([&] { return Must(cooker->Cook({})).report; });
  gate.AwaitArrival();
  EXPECT_EQ(Must(cooker->Clean({})).freed_bytes, 0);
  gate.Open();
  EXPECT_THAT(Codes(cook.get().diagnostics), IsEmpty());
  ExpectSameAsCleanCook();
}

TEST_F(IsolationTest, AnEditDuringItsOwnImportIsCooked) {
  Gate gate(Path("gate"));
  Write("assets/a.gltf", MakeGltf({.generator = gate.spell()}));
  auto cook = std::async([&] { return Cook(); });
  gate.AwaitArrival();
  Write("assets/a.gltf", MakeGltf(2));
  gate.Open();
  EXPECT_THAT(cook.get().pending, IsEmpty());
  ExpectSameAsCleanCook();
}

TEST_F(IsolationTest, ALongCookPublishesAsItGoes) {
  Gate gate(Path("gate"));
  Write("assets/a.gltf", MakeGltf(1));
  Write("assets/slow.gltf", MakeGltf({.generator = gate.spell()}));
  const auto cooker = StartCooker();
  auto cook = std::async([&] { return Must(cooker->Cook({.jobs = 1})).report; });
  gate.AwaitArrival();
  const Timeline& timeline = *Must(cooker->TimelineOf(""));
  const auto first =
      timeline.WaitForOtherThan(timeline.Newest()->source().history, {0}, std::chrono::minutes(5));
  EXPECT_TRUE(first->Find("/Content/a.model").ok());
  EXPECT_THAT(Must(cooker->Status("")).report.pending, ElementsAre("assets/slow.gltf"));
  gate.Open();
  cook.get();
  EXPECT_THAT(AssetPaths(), Contains("/Content/slow.model"));
}

TEST_F(IsolationTest, AnAssetThatAClientWaitsForGoesToTheHeadOfTheQueue) {
  Gate gate(Path("gate"));
  Write("assets/a.gltf", MakeGltf({.generator = gate.spell()}));
  for (int i = 10; i < 50; ++i) Write(Cat("assets/m", i, ".gltf"), MakeGltf(i));
  Write("assets/z.gltf", MakeGltf(50));
  const auto cooker = StartCooker();
  auto cook = std::async([&] { return Must(cooker->Cook({.jobs = 1})).report; });
  gate.AwaitArrival();
  {
    const CookReply reply =
        Must(cooker->Cook({.only_barrier = true, .assets = {"/Content/z.model"}}));
    EXPECT_TRUE(reply.snapshot->Find("/Content/z.model").ok());
    EXPECT_FALSE(reply.snapshot->Find("/Content/m49.model").ok());
  }
  // A client may also give up waiting.
  EXPECT_FALSE(cooker
                   ->Cook({.only_barrier = true,
                           .assets = {"/Content/a.model"},
                           .cancelled = [] { return true; }})
                   .ok());
  gate.Open();
  cook.get();
}

}  // namespace

}  // namespace content
