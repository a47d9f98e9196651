#include "cooker/importers/texture/texture_product.h"

#include "cooker/importers/testing/imported.h"
#include "cooker/importers/texture/half.h"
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

TEST(TextureSettings, DirectXNormalsFlipOnlyANormalMapsGreen) {
  const auto cook = [](TextureUsage usage) {
    return CookTexture({1, 1, "\x10\x20\x30\x40"}, {.usage = usage, .flip_green = true})
        .payloads[0]
        .bytes;
  };
  EXPECT_EQ(cook(TextureUsage::kNormal), "\x10\xDF\x30\x40");
  EXPECT_EQ(cook(TextureUsage::kColor), "\x10\x20\x30\x40");
}

TEST(Mips, HdrIsWeightedByAlphaAndRenormalisedToo) {
  const auto mean = [](const TextureSettings& settings, std::array<float, 4> left,
                       std::array<float, 4> right) {
    SourceImage image = SourceImage::Blank(2, 1, /*hdr=*/true);
    StoreHdrTexel(left, image.Texel(0));
    StoreHdrTexel(right, image.Texel(1));
    image.texels = Imported(CookTexture(image, settings)).result().payloads[0].bytes;
    return LoadHdrTexel(image.Texel(2));
  };
  EXPECT_THAT(mean({}, {100, 0, 8, 1}, {0, 1, 8, 0}),
              ElementsAre(100, ::testing::Lt(1e-6), 8, 0.5));
  EXPECT_THAT(mean({TextureUsage::kLinear}, {100, 0, -8, 1}, {0, 1, 0, 0}),
              ElementsAre(50, 0.5, -4, 0.5));
  const auto diagonal = ::testing::FloatNear(0.8536, 0.001);
  EXPECT_THAT(mean({.usage = TextureUsage::kNormal, .flip_green = true}, {0.5, 0, 0.5, 1},
                   {0.5, 0.5, 1, 1}),
              ElementsAre(0.5, diagonal, diagonal, 1));
}

TEST(Half, FiniteValuesSurviveAndOthersBecomeFinite) {
  for (uint16_t bits = 0; bits < 0x7C00; ++bits) ASSERT_EQ(ToHalf(-FromHalf(bits)), bits | 0x8000);
  EXPECT_EQ(FromHalf(0x3C01), 1 + 0x1p-10F);
  EXPECT_EQ(ToHalf(1 + 0x1p-11F), 0x3C00);
  EXPECT_EQ(ToHalf(1 + 0x3p-11F), 0x3C02);
  EXPECT_EQ(FromHalf(ToHalf(FromHalf(0x7C00))), 65504);
  EXPECT_EQ(ToHalf(FromHalf(0x7E00)), 0);
}

}  // namespace content
