#include "cooker/importers/block/bc6h.h"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "base/archive.h"
#include "container/extract/block_decoder.h"
#include "gmock/gmock.h"

namespace content {
namespace {

constexpr uint16_t kHalfOne = 0x3C00;

ImageView ViewOf(const std::vector<uint16_t>& halves, uint32_t width) {
  return {reinterpret_cast<const uint8_t*>(halves.data()), width,
          static_cast<uint32_t>(halves.size() / 4 / width)};
}

TEST(Bc6h, OneColourIsExactAndWhatIsNegativeIsBlack) {
  for (uint16_t value = 0; value < 0x7C00; value += 37) {
    const std::vector<uint16_t> texel = {value, 0x7BFF, 0xBC00, kHalfOne};
    ASSERT_EQ(
        *DecodeBlocks(TextureFormat::kBc6h, EncodeBc6h(ViewOf(texel, 1), Quality::kNormal), 1, 1),
        Serialize(value, uint16_t{0x7BFF}, uint16_t{0}, kHalfOne));
  }
}

// Each row of blocks is noisier than the last, in one channel most, so that most modes are needed.
TEST(Bc6h, BothPathsGiveTheSameBytesInManyModesAndStayNearTheSource) {
  constexpr uint32_t kWidth = 397;
  std::mt19937 random(1);
  std::vector<uint16_t> halves;
  const auto reach_at = [](size_t i) { return 2 << (i / 4 / kWidth / 4); };
  for (size_t i = 0; i < kWidth * 4 * 13 * 4; ++i) {
    const bool is_loud = i / 4 % kWidth / 4 % 3 == i % 4;
    halves.push_back(i % 4 == 3 ? kHalfOne
                                : 9000 + random() % (is_loud ? reach_at(i) : reach_at(i) / 2));
  }
  const ImageView image = ViewOf(halves, kWidth);
  const std::string blocks = EncodeBc6h(image, Quality::kNormal, 2);
  for (const EncoderPath& path : EncoderPaths())
    EXPECT_TRUE(blocks == EncodeBc6h(image, Quality::kNormal, 1, path)) << path.name;
  std::set<int> modes;
  for (size_t at = 0; at < blocks.size(); at += 16)
    modes.insert(blocks[at] & ((blocks[at] & 2) == 0 ? 3 : 31));
  EXPECT_GE(modes.size(), 12);
  const std::string decoded = *DecodeBlocks(TextureFormat::kBc6h, blocks, kWidth, image.height);
  for (size_t i = 0; i < halves.size(); ++i)
    ASSERT_LE(std::abs(LoadAt<uint16_t>(decoded, 2 * i) - halves[i]), reach_at(i) * 0.6 + 1) << i;
}

}  // namespace
}  // namespace content
