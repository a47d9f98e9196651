#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include <functional>
#include "container/extract/block_decoder.h"
#include "cooker/importers/block/astc.h"
#include "cooker/importers/block/bc7.h"
#include "cooker/importers/block/simple_bc.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

struct Picture {
  Picture(uint32_t w, uint32_t h, const std::function<uint32_t(uint32_t, uint32_t)>& texel_at)
      : width(w), height(h) {
    for (uint32_t i = 0; i < w * h; ++i) texels.push_back(texel_at(i % w, i / w));
  }

  ImageView view() const {
    return {reinterpret_cast<const uint8_t*>(texels.data()), width, height};
  }

  std::vector<uint32_t> Decode(TextureFormat format, const std::string& blocks) const {
    const std::string bytes = *DecodeBlocks(format, blocks, width, height);
    std::vector<uint32_t> decoded(texels.size());
    bytes.copy(reinterpret_cast<char*>(decoded.data()), bytes.size());
    return decoded;
  }

  // Of any one channel.
  int WorstMiss(const std::vector<uint32_t>& decoded) const {
    const auto* const other = reinterpret_cast<const uint8_t*>(decoded.data());
    int worst = 0;
    for (size_t i = 0; i < texels.size() * 4; ++i)
      worst = std::max(worst, std::abs(view().texels[i] - other[i]));
    return worst;
  }

  uint32_t width;
  uint32_t height;
  std::vector<uint32_t> texels;
};

constexpr uint32_t kOpaque = 0xFF000000;
constexpr Quality kQualities[] = {Quality::kNormal, Quality::kFast};

// Each tile has noise of its own strength in each channel, from none to full.
Picture Noise(uint32_t width, uint32_t height, uint32_t always_set) {
  std::mt19937 random(width);
  return {width, height, [&](uint32_t x, uint32_t y) {
            std::minstd_rand tile((x / 4 + y / 4 * 1000 + 1) * 2654435761U);
            uint32_t varying = 0;
            for (int c = 0; c < 4; ++c) varying = varying << 8 | 0xFFU >> tile() % 9;
            return ((tile() * 3) ^ (random() & varying)) | always_set;
          }};
}

std::set<int> ModesOf(const std::string& blocks) {
  std::set<int> modes;
  for (size_t at = 0; at < blocks.size(); at += 16)
    modes.insert(std::countr_zero(static_cast<uint8_t>(blocks[at])));
  return modes;
}

TEST(Bc7, EveryPathGivesTheSameBytes) {
  if (EncoderPaths().size() == 1) GTEST_SKIP() << "this processor has no vector path";
  for (const Picture& picture : {Noise(201, 150, 0), Noise(202, 149, kOpaque), Noise(1, 1, 0)}) {
    for (const Quality quality : kQualities) {
      const std::string blocks = EncodeBc7(picture.view(), quality);
      for (const EncoderPath& path : EncoderPaths())
        EXPECT_TRUE(blocks == EncodeBc7(picture.view(), quality, 1, path)) << path.name;
    }
  }
}

TEST(Bc7, EveryModeIsUsed) {
  EXPECT_THAT(ModesOf(EncodeBc7(Noise(128, 128, kOpaque).view(), Quality::kNormal)),
              ElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(ModesOf(EncodeBc7(Noise(128, 128, 0).view(), Quality::kNormal)),
              IsSupersetOf({4, 5, 6, 7}));
}

TEST(Bc7, OpaqueTilesStayExactlyOpaque) {
  const Picture picture = Noise(200, 200, kOpaque);
  for (const Quality quality : kQualities) {
    EXPECT_THAT(picture.Decode(TextureFormat::kBc7, EncodeBc7(picture.view(), quality)),
                ::testing::Each(::testing::Ge(kOpaque)));
  }
}

TEST(Bc7, EveryFlatValueIsExact) {
  const Picture picture(1024, 4,
                        [](uint32_t x, uint32_t /*y*/) { return x / 4 * 0x01010101 ^ 0x3355FF00; });
  EXPECT_EQ(picture.Decode(TextureFormat::kBc7, EncodeBc7(picture.view(), Quality::kFast)),
            picture.texels);
}

TEST(Bc7, ColoursThatNoOneLineHoldsAreKeptApart) {
  const Picture quarters(4, 4, [](uint32_t x, uint32_t y) {
    constexpr uint32_t kColors[] = {0x0000FF, 0x00FF00, 0xFF0000, 0xFFFFFF};
    return kColors[x / 2 + y / 2 * 2] | kOpaque;
  });
  const Picture crossed(4, 4, [](uint32_t x, uint32_t y) { return x * 0x555555 | y * 0x55000000; });
  for (const Picture& picture : {quarters, crossed}) {
    for (const Quality quality : kQualities)
      EXPECT_LE(picture.WorstMiss(
                    picture.Decode(TextureFormat::kBc7, EncodeBc7(picture.view(), quality))),
                2);
  }
}

TEST(Blocks, AreTheSameForAnyNumberOfThreads) {
  const Picture picture = Noise(250, 131, 0);
  const Picture small = Noise(90, 70, 0);
  const auto encode = [&](size_t threads) {
    AstcEncoder astc(TextureFormat::kAstc4x4Srgb, Quality::kNormal, threads);
    return EncodeBc7(picture.view(), Quality::kNormal, threads) +
           EncodeBc3(picture.view(), threads) + astc.Encode(small.view()) +
           astc.Encode(Noise(3, 3, 0).view());
  };
  const std::string alone = encode(1);
  for (const size_t threads : {0, 2, 7}) EXPECT_TRUE(encode(threads) == alone) << threads;
}

TEST(Bc1, HasAHoleJustWhereAlphaIsBelowTheThreshold) {
  const Picture picture = Noise(64, 64, 0);
  const auto decoded = picture.Decode(TextureFormat::kBc1, EncodeBc1(picture.view(), 100, 1));
  for (size_t i = 0; i < decoded.size(); ++i)
    ASSERT_EQ(decoded[i] >> 24, picture.texels[i] >> 24 < 100 ? 0 : 255) << i;
}

TEST(Bc5, AShortNormalKeepsItsDirection) {
  const Picture picture(1, 1, [](uint32_t /*x*/, uint32_t /*y*/) { return 0xFFA080A0; });
  const Picture unit(1, 1, [](uint32_t /*x*/, uint32_t /*y*/) { return 0xFFDA80DA; });
  EXPECT_LE(unit.WorstMiss(picture.Decode(TextureFormat::kBc5, EncodeBc5(picture.view(), 1))), 1);
}

TEST(Astc, TheLibrarysVersionIsFound) {
  EXPECT_THAT(AstcLibraryVersion(), ::testing::ContainsRegex("^astcenc [0-9]"));
}

}  // namespace
}  // namespace content
