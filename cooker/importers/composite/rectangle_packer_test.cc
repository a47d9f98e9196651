#include "cooker/importers/composite/rectangle_packer.h"

#include <random>

#include "gmock/gmock.h"

namespace content {
namespace {

TEST(RectanglePacker, NoneOverlapsAndAllPagesButTheLastAreFull) {
  constexpr uint32_t kSide = 512;
  std::mt19937 random(1);
  std::vector<PackedRectangle> rectangles(1000);
  for (PackedRectangle& one : rectangles)
    one = {4 + static_cast<uint32_t>(random() % 90), 4 + static_cast<uint32_t>(random() % 90)};
  PackRectangles(rectangles, kSide);
  std::vector<std::vector<bool>> pages;
  for (const PackedRectangle& one : rectangles) {
    ASSERT_LE(std::max(one.x + one.width, one.y + one.height), kSide);
    pages.resize(std::max<size_t>(pages.size(), one.page + 1), std::vector<bool>(kSide * kSide));
    for (uint32_t i = 0; i < one.width * one.height; ++i) {
      auto taken = pages[one.page][(one.y + i / one.width) * kSide + one.x + i % one.width];
      if (taken) FAIL() << "two overlap";
      taken = true;
    }
  }
  ASSERT_GT(pages.size(), 5);
  pages.pop_back();
  for (const auto& page : pages)
    EXPECT_GT(std::count(page.begin(), page.end(), true), 0.85 * kSide * kSide);
}

TEST(RectanglePacker, AFewTakeOnlyACorner) {
  std::vector<PackedRectangle> rectangles(16, {10, 10});
  PackRectangles(rectangles, 2048);
  for (const PackedRectangle& one : rectangles) EXPECT_LE(std::max(one.x, one.y), 30);
}

}  // namespace
}  // namespace content
