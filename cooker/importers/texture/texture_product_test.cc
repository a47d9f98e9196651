#include "cooker/importers/texture/texture_product.h"

#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

// The last mip, after checking that the result is sound.
std::vector<uint8_t> Smallest(uint32_t width, const std::vector<uint8_t>& texels,
                              TextureUsage usage) {
  const auto height = static_cast<uint32_t>(texels.size() / 4 / width);
  const Imported imported(CookTexture({width, height, {texels.begin(), texels.end()}}, {usage}));
  const std::string& bytes = imported.result().payloads[0].bytes;
  return {bytes.end() - 4, bytes.end()};
}

ResourceRow RowOf(uint32_t width, uint32_t height, const TextureSettings& settings) {
  return Imported(CookTexture(SourceImage::Blank(width, height), settings))
      .result()
      .payloads[0]
      .row;
}

TEST(Mips, ColourIsAveragedInLinearLightAndOtherDataAsItIs) {
  const std::vector<uint8_t> checks = {0,   0,   0,   255, 255, 255, 255, 255,
                                       255, 255, 255, 255, 0,   0,   0,   255};
  for (const uint32_t width : {1, 2, 4}) {
    EXPECT_THAT(Smallest(width, checks, TextureUsage::kColor), ElementsAre(188, 188, 188, 255));
    EXPECT_THAT(Smallest(width, checks, TextureUsage::kLinear), ElementsAre(128, 128, 128, 255));
  }
}

TEST(Mips, TransparentTexelsDoNotTintTheirNeighbours) {
  EXPECT_THAT(Smallest(2, {255, 0, 0, 255, 0, 255, 0, 0}, TextureUsage::kColor),
              ElementsAre(255, 0, 0, 128));
}

TEST(Mips, EveryFlatColourStaysExactEvenWhenTransparent) {
  for (int value = 0; value < 256; ++value) {
    const std::vector<uint8_t> texels(size_t{7} * 5 * 4, value);
    EXPECT_THAT(Smallest(7, texels, TextureUsage::kColor), ::testing::Each(value));
  }
}

TEST(Mips, NormalsKeepUnitLength) {
  EXPECT_THAT(Smallest(2, {255, 128, 128, 255, 128, 128, 255, 255}, TextureUsage::kNormal),
              ElementsAre(218, 128, 218, 255));
  EXPECT_THAT(Smallest(2, {255, 128, 128, 255, 0, 127, 127, 255}, TextureUsage::kNormal),
              ElementsAre(128, 128, 255, 255));
}

TEST(Mips, AnOddSideLosesNoColumn) {
  EXPECT_THAT(Smallest(3, {0, 0, 0, 0, 0, 0, 0, 0, 90, 90, 90, 90}, TextureUsage::kLinear),
              ::testing::Each(30));
}

TEST(TextureSettings, ChooseTheFormatTheMipsAndTheSize) {
  EXPECT_EQ(RowOf(100, 3, {}).mips, 7);
  EXPECT_EQ(RowOf(100, 3, {}).format, TextureFormat::kRgba8Srgb);
  EXPECT_EQ(RowOf(100, 3, {.usage = TextureUsage::kNormal}).format, TextureFormat::kRgba8);
  EXPECT_EQ(RowOf(100, 3, {.mips = false}).size, 100 * 3 * 4);
  EXPECT_EQ(RowOf(100, 3, {.max_size = 32}).width, 25);
  EXPECT_EQ(RowOf(100, 3, {.max_size = 0}).width, 1);
}

}  // namespace

}  // namespace content
