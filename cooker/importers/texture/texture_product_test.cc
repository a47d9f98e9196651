#include "cooker/importers/texture/texture_product.h"

#include <cmath>

#include "container/extract/block_decoder.h"
#include "container/extract/half.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

// The smallest mip, after checking that the result is sound.
std::vector<uint8_t> Smallest(uint32_t width, const std::vector<uint8_t>& texels,
                              TextureUsage usage) {
  const auto height = static_cast<uint32_t>(texels.size() / 4 / width);
  const Imported imported(CookTexture({width, height, {texels.begin(), texels.end()}}, {usage}));
  const std::string& bytes = imported.result().payloads[0].bytes;
  return {bytes.begin(), bytes.begin() + 4};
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

std::string_view FormatOf(const std::string& texel, const TextureSettings& settings) {
  const SourceImage image{2, 1, texel + texel, /*hdr=*/texel.size() == kHdrTexelSize};
  return TextureFormatName(Imported(CookTexture(image, settings)).result().payloads[0].row.format);
}

TEST(TextureFormats, BcFollowsUsageAndContent) {
  const auto format = [](const std::string& texel, TextureUsage usage) {
    return FormatOf(texel, {.usage = usage, .compression = Compression::kBc});
  };
  EXPECT_EQ(format("ggg\xFF", TextureUsage::kColor), "bc7-srgb");
  EXPECT_EQ(format("ggg\xFF", TextureUsage::kNormal), "bc5");
  EXPECT_EQ(format("ggg\xFF", TextureUsage::kLinear), "bc4");
  EXPECT_EQ(format("ggg\xFE", TextureUsage::kLinear), "bc7");
  EXPECT_EQ(format("ggh\xFF", TextureUsage::kLinear), "bc7");
  EXPECT_EQ(format("ghg\xFF", TextureUsage::kLinear), "bc7");
}

TEST(TextureFormats, ASettingForcesOneExceptOnHdr) {
  for (const auto& [compression, name] :
       std::vector<std::pair<Compression, std::string>>{{Compression::kBc1, "bc1"},
                                                        {Compression::kBc3, "bc3"},
                                                        {Compression::kBc7, "bc7"},
                                                        {Compression::kAstc, "astc6x6"}}) {
    TextureSettings settings{.compression = compression, .astc_block = 6};
    EXPECT_EQ(FormatOf("ggg\xFF", settings), name + "-srgb");
    EXPECT_EQ(FormatOf("r0g0b0a0", settings), "rgba16f");
    settings.usage = TextureUsage::kNormal;
    EXPECT_EQ(FormatOf("ggg\xFF", settings), name);
  }
}

// Thin blades of grass, which plain averaging makes too faint to pass.
SourceImage Blades(uint32_t width, uint32_t height) {
  SourceImage image = SourceImage::Blank(width, height);
  for (size_t i = 0; i < size_t{width} * height; ++i)
    image.Texel(i)[3] = (i % width + i / width / 3) % 5 == 0 ? 255 : 0;
  return image;
}

// The bytes of each mip, largest first.
std::vector<std::string> MipsOf(const SourceImage& image, const TextureSettings& settings) {
  const ImportResult result = Imported(CookTexture(image, settings)).result();
  const Texture texture = *DecodeTexture(result.products[0].descriptor);
  std::vector<std::string> mips;
  for (const Mip& mip : texture.mips) {
    EXPECT_EQ(mip.offset % 16, 0);
    mips.push_back(result.payloads[0].bytes.substr(mip.offset, mip.size));
  }
  return mips;
}

TEST(Mips, APayloadStartsWithThatOfTheSmallerTexture) {
  for (const Compression compression :
       {Compression::kNone, Compression::kBc1, Compression::kBc, Compression::kAstc}) {
    const ImportResult whole = CookTexture(Blades(45, 22), {.compression = compression});
    const Texture texture = *DecodeTexture(whole.products[0].descriptor);
    ASSERT_EQ(texture.mips.size(), 6);
    for (const Mip& mip : texture.mips) {
      const ImportResult smaller =
          CookTexture(Blades(45, 22), {.max_size = mip.width, .compression = compression});
      EXPECT_EQ(whole.payloads[0].bytes.substr(0, mip.offset + mip.size),
                smaller.payloads[0].bytes);
    }
  }
}

size_t Passing(const std::string& texels, uint8_t threshold) {
  size_t count = 0;
  for (size_t i = 3; i < texels.size(); i += 4)
    count += static_cast<uint8_t>(texels[i]) >= threshold ? 1 : 0;
  return count;
}

TEST(Mips, KeepTheShareOfTexelsThatPassAnAlphaTest) {
  const SourceImage image = Blades(100, 61);
  EXPECT_EQ(Passing(MipsOf(image, {})[3], 128), 0);
  for (const uint8_t threshold : {1, 30, 128, 255}) {
    EXPECT_EQ(MipsOf(image, {.alpha_threshold = threshold})[0], image.texels);
    for (const uint32_t max_size : {100, 30}) {
      for (const std::string& mip :
           MipsOf(image, {.max_size = max_size, .alpha_threshold = threshold}))
        EXPECT_EQ(Passing(mip, threshold), std::lround(static_cast<double>(mip.size()) / 4 / 5));
    }
  }
}

TEST(Mips, AlphaCoverageSurvivesCompression) {
  for (const Compression compression :
       {Compression::kBc, Compression::kBc1, Compression::kBc3, Compression::kAstc}) {
    const TextureSettings settings{.compression = compression, .alpha_threshold = 100};
    const std::vector<std::string> mips = MipsOf(Blades(100, 61), settings);
    for (size_t level = 0; level < 4; ++level) {
      const std::string texels =
          *DecodeBlocks(RowOf(1, 1, settings).format, mips[level], 100 >> level, 61 >> level);
      EXPECT_NEAR(4.0 * Passing(texels, 100) / texels.size(), 0.2, 0.02) << level;
    }
  }
}

TEST(Mips, HdrKeepsItsAlphaCoverageToo) {
  SourceImage image = SourceImage::Blank(8, 1, /*hdr=*/true);
  for (const size_t i : {0, 5}) StoreHdrTexel({9, 9, 9, i == 0 ? 0.9F : 0.8F}, image.Texel(i));
  image.texels = MipsOf(image, {.alpha_threshold = 128})[1];
  EXPECT_GT(LoadHdrTexel(image.Texel(0))[3], 0.5);
  EXPECT_LT(LoadHdrTexel(image.Texel(2))[3], 0.5);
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
    return LoadHdrTexel(image.Texel(0));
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
