// A first cook that is large enough to be written past the page cache.

#include <random>

#include "base/text.h"
#include "cooker/publish/bulk_writer.h"
#include "tests/support/observed_disk.h"
#include "tests/support/scratch_project.h"

namespace content {
namespace {

using testing::HasSubstr;

constexpr uint64_t kMiB = 1 << 20;

// Its period divides no window's size, so a piece in the wrong place shows.
std::string Pattern(uint64_t size, int seed) {
  std::minstd_rand random(seed);
  std::string bytes(4099, '\0');
  for (char& byte : bytes) byte = static_cast<char>(1 + random() % 255);
  while (bytes.size() < size) bytes += bytes;
  bytes.resize(size);
  return bytes;
}

TEST(BulkWriterTest, TheFileHoldsEachWriteAndZerosBetween) {
  struct Piece {
    uint64_t gap;
    uint64_t size;
  };
  const std::vector<std::vector<Piece>> cases = {
      {},
      {{3, 100}},
      {{0, 8 * kMiB}},
      {{0, 8 * kMiB - 1}, {0, 2}},
      {{0, 12 * kMiB}},
      {{0, 12 * kMiB - 1}, {2, 1}},
      {{0, 7 * kMiB}, {2 * kMiB, 5}},
      {{1, 21 * kMiB}, {9 * kMiB + 7, 11}, {0, 0}, {255, 4 * kMiB}}};
  for (const auto place : {ScratchProject::Place::kDisk, ScratchProject::Place::kMemoryIfAny}) {
    const ScratchProject folder(place);
    for (size_t i = 0; i < cases.size(); ++i) {
      BulkWriter writer(std::make_shared<const File>(
          Must(File::Open(folder.Path("data"), File::Mode::kTruncate))));
      std::string expected;
      int seed = 0;
      for (const auto [gap, size] : cases[i]) {
        expected.append(gap, '\0');
        const std::string bytes = Pattern(size, ++seed);
        MustBeOk(writer.Write(expected.size(), bytes));
        expected += bytes;
      }
      MustBeOk(writer.Finish());
      EXPECT_TRUE(folder.Read("data") == expected) << "case " << i;
    }
  }
}

TEST(BulkWriterTest, AnyFailedWriteOfAFirstCookFailsItAndTheNextCookIsRight) {
  const auto fill = [](const ScratchProject& project) {
    for (int i = 1; i <= 3; ++i)
      project.Write(Cat("assets/Song", i, ".ogg"), Pattern(6 * kMiB + i, i));
  };
  const ScratchProject clean(ScratchProject::Place::kMemoryIfAny);
  fill(clean);
  clean.Cook();
  int nth = 0;
  for (bool struck = true; struck && !HasFailure(); ++nth) {
    SCOPED_TRACE(Cat("operation ", nth));
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    for (const auto& [path, bytes] : ReadTree(clean.Path("assets")))
      project.Write("assets/" + path, bytes);
    const auto cooker = project.StartCooker();
    {
      int count = 0;
      const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
        const bool counts = operation != FileOperation::kRead && path.ends_with(".data");
        return counts && count++ == nth ? ENOSPC : 0;
      });
      const absl::Status status = cooker->Cook({.jobs = 1}).status();
      struck = count > nth;
      if (struck) {
        EXPECT_THAT(std::string(status.message()), HasSubstr("No space left"));
      }
    }
    Must(cooker->Cook({}));
    EXPECT_EQ(project.Digest(), clean.Digest());
  }
  EXPECT_GT(nth, 10);
}

}  // namespace
}  // namespace content
