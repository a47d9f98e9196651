#include "cooker/importers/image/image_importer.h"

#include <spng.h>
#include <tinyexr.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <cstdlib>

#include <random>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/half.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using namespace std::string_literals;

absl::StatusOr<ImportResult> Import(std::string_view file) {
  return ImportImage({file}, {.mips = false});
}

std::vector<uint8_t> Texels(std::string_view file) {
  const Imported imported(Import(file));
  return {imported.result().payloads[0].bytes.begin(), imported.result().payloads[0].bytes.end()};
}

std::string Png(spng_ihdr header, const std::vector<uint8_t>& rows, spng_plte* palette = nullptr,
                spng_trns* transparency = nullptr, int filter = SPNG_FILTER_CHOICE_NONE) {
  spng_ctx* context = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(context, SPNG_FILTER_CHOICE, filter);
  spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(context, &header);
  if (palette != nullptr) spng_set_plte(context, palette);
  if (transparency != nullptr) spng_set_trns(context, transparency);
  CHECK(spng_encode_image(context, rows.data(), rows.size(), SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE) ==
        0);
  size_t size = 0;
  int error = 0;
  void* bytes = spng_get_png_buffer(context, &size, &error);
  std::string file(static_cast<char*>(bytes), size);
  std::free(bytes);
  spng_ctx_free(context);
  return file;
}

// Sixteen by sixteen, all of one texel.
std::string Jpeg(const std::vector<uint8_t>& texel, TJPF format, int flags = 0) {
  std::vector<uint8_t> texels;
  for (int i = 0; i < 16 * 16; ++i) texels.insert(texels.end(), texel.begin(), texel.end());
  tjhandle encoder = tjInitCompress();
  uint8_t* bytes = nullptr;
  size_t size = 0;
  CHECK(tjCompress2(encoder, texels.data(), 16, 0, 16, format, &bytes, &size,
                    format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_420, 100, flags) == 0);
  std::string file(bytes, bytes + size);
  tjFree(bytes);
  tjDestroy(encoder);
  return file;
}

std::vector<float> HdrTexels(std::string_view file) {
  const Payload payload = Imported(Import(file)).result().payloads[0];
  CHECK(payload.row.format == TextureFormat::kRgba16F);
  std::vector<float> values;
  for (size_t at = 0; at < payload.bytes.size(); at += 2)
    values.push_back(FromHalf(LoadAt<uint16_t>(payload.bytes, at)));
  return values;
}

std::vector<uint8_t> Reds(std::string_view file) {
  std::vector<uint8_t> texels = Texels(file);
  for (size_t i = 0; i < texels.size() / 4; ++i) texels[i] = texels[4 * i];
  texels.resize(texels.size() / 4);
  return texels;
}

std::string Tga(uint8_t type, uint16_t width, uint16_t height, uint8_t bits, uint8_t flags,
                const std::string& data) {
  return Serialize(Reserved<2>{}, type, Reserved<9>{}, width, height, bits, flags) + data;
}

// `table` is a palette or masks.
std::string Bmp(int width, int height, uint16_t bits, int compression, const std::string& table,
                const std::string& pixels) {
  return "BM" +
         Serialize(Reserved<8>{}, static_cast<int>(54 + table.size()), 40, width, height,
                   uint16_t{1}, bits, compression, Reserved<20>{}) +
         table + pixels;
}

// Its rows are 2 2 2 1, then 1 2 1 and a skipped pixel.
std::string BmpWithRuns() {
  return Bmp(4, -2, 8, 1, Serialize(0, 1 << 16, 2 << 16), "\3\2\1\1\0\0\0\3\1\2\1\0\0\1"s);
}

std::string Webp() {
  const uint8_t texels[] = {1, 2, 3, 4, 5, 6, 7, 8};
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeLosslessRGBA(texels, 2, 1, 8, &bytes);
  std::string file(bytes, bytes + size);
  WebPFree(bytes);
  return file;
}

std::string Radiance(std::string_view size, const std::string& pixels) {
  return Cat("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n", size, "\n", pixels);
}

// Eight texels of (4, 2, 1).
std::string RadianceWithRuns() {
  return Radiance("-Y 1 +X 8", "\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x83"s);
}

// Two rows, in which channel c holds c + 1 and then a million.
std::string Exr(const std::vector<std::string>& names, int compression = 0, int width = 1) {
  std::vector<EXRChannelInfo> channels(names.size());
  std::vector<int> types(names.size(), TINYEXR_PIXELTYPE_FLOAT);
  std::vector<std::vector<float>> values(names.size());
  std::vector<unsigned char*> planes;
  for (size_t c = 0; c < names.size(); ++c) {
    names[c].copy(channels[c].name, names[c].size());
    values[c].resize(width, static_cast<float>(c + 1));
    values[c].insert(values[c].end(), width, 1e6);
    planes.push_back(reinterpret_cast<unsigned char*>(values[c].data()));
  }
  const int count = static_cast<int>(names.size());
  const EXRHeader header{.channels = channels.data(),
                         .pixel_types = types.data(),
                         .num_channels = count,
                         .compression_type = compression,
                         .requested_pixel_types = types.data()};
  const EXRImage image{.images = planes.data(), .width = width, .height = 2, .num_channels = count};
  unsigned char* bytes = nullptr;
  const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

// A cube of 2 by 2 in R8, with two mips.
std::string Ktx2() {
  return "\xABKTX 20\xBB\r\n\x1A\n" +
         Serialize(9, 1, 2, 2, 0, 0, 6, 2, 0, Reserved<32>{},
                   std::array<uint64_t, 6>{134, 24, 24, 128, 6, 6}) +
         std::string(30, 'x');
}

// Eight by four in BC1, with four mips.
std::string Dds() {
  return "DDS " + Serialize(124, 0, 4, 8, 0, 0, 4, Reserved<44>{}, 32, 4) + "DXT1" +
         Serialize(Reserved<40>{}) + std::string(40, 'x');
}

MATCHER_P3(StartsNear, red, green, blue, "") {
  return std::abs(arg[0] - red) <= 2 && std::abs(arg[1] - green) <= 2 &&
         std::abs(arg[2] - blue) <= 2 && arg[3] == 255;
}

TEST(Png, SixteenBitAndInterlacedImagesBecomeRgba8) {
  EXPECT_THAT(Texels(Png({1, 1, 16, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA}, {0x40, 0x40, 0x80, 0x80})),
              ElementsAre(0x40, 0x40, 0x40, 0x80));
  EXPECT_THAT(Texels(Png({1, 2, 8, SPNG_COLOR_TYPE_TRUECOLOR, 0, 0, SPNG_INTERLACE_ADAM7},
                         {1, 2, 3, 4, 5, 6})),
              ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));
}

TEST(Png, EachFilterOfPlainRowsGivesTheTexelsThatWereSaved) {
  std::mt19937 random(1);
  for (const int filter : {SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB, SPNG_FILTER_CHOICE_UP,
                           SPNG_FILTER_CHOICE_AVG, SPNG_FILTER_CHOICE_PAETH}) {
    for (const uint32_t width : {1, 2, 37}) {
      std::vector<uint8_t> rgba(size_t{4} * width * 9);
      std::vector<uint8_t> rgb;
      for (uint8_t& value : rgba) value = random() % 2 == 0 ? random() : random() % 3;
      EXPECT_EQ(Texels(Png({width, 9, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA}, rgba, nullptr, nullptr,
                           filter)),
                rgba);
      for (size_t i = 0; i < rgba.size(); ++i) {
        if (i % 4 != 3) rgb.push_back(rgba[i]);
        if (i % 4 == 3) rgba[i] = 255;
      }
      EXPECT_EQ(
          Texels(Png({width, 9, 8, SPNG_COLOR_TYPE_TRUECOLOR}, rgb, nullptr, nullptr, filter)),
          rgba);
    }
  }
}

TEST(Png, APartlyRepaintedImageReusesBlocksAndGetsTheBytesOfACleanCook) {
  constexpr uint32_t kWidth = 530;
  constexpr uint32_t kHeight = 501;
  std::mt19937 random(1);
  std::vector<uint8_t> texels(size_t{4} * kWidth * kHeight);
  for (size_t i = 0; i < texels.size(); ++i)
    texels[i] = i % 4 == 3 && i < texels.size() / 2 ? 255 : i / 9 % 200 + random() % 24;
  const auto file = [&] {
    return Png({kWidth, kHeight, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA}, texels);
  };
  for (const Compression compression : {Compression::kBc7, Compression::kBc1, Compression::kAstc}) {
    const TextureSettings settings{
        .compression = compression,
        .quality = compression == Compression::kAstc ? Quality::kFast : Quality::kNormal,
        .astc_block = 6};
    const ImportResult before = ImportImage({file()}, settings).value();
    for (const size_t row : {0, 100, 130, 500}) texels[4 * (row * kWidth + 7)] += 90;
    const std::string after = file();
    std::string payload = before.payloads[0].bytes;
    const ImportRequest request{
        .source = after,
        .earlier = {[&](std::string_view /*wanted*/) { return before.findings.back(); },
                    [&] { return payload; }}};
    const std::string clean = ImportImage({after}, settings).value().payloads[0].bytes;
    EXPECT_TRUE(ImportImage(request, settings).value().payloads[0].bytes == clean);
    // A block of the largest mip that was not repainted is copied, whatever it holds.
    payload[payload.size() - payload.size() / 4] ^= 1;
    EXPECT_FALSE(ImportImage(request, settings).value().payloads[0].bytes == clean);
    TextureSettings other = settings;
    other.quality = settings.quality == Quality::kFast ? Quality::kNormal : Quality::kFast;
    EXPECT_TRUE(ImportImage(request, other).value().payloads[0].bytes ==
                ImportImage({after}, other).value().payloads[0].bytes);
  }
}

TEST(Png, PalettesAndColourKeysGiveTransparency) {
  spng_plte palette{2, {{1, 2, 3}, {4, 5, 6}}};
  spng_trns transparency{.gray = 7, .n_type3_entries = 1, .type3_alpha = {9}};
  EXPECT_THAT(Texels(Png({2, 1, 1, SPNG_COLOR_TYPE_INDEXED}, {0x40}, &palette, &transparency)),
              ElementsAre(1, 2, 3, 9, 4, 5, 6, 255));
  EXPECT_THAT(Texels(Png({2, 1, 8, SPNG_COLOR_TYPE_GRAYSCALE}, {7, 8}, nullptr, &transparency)),
              ElementsAre(7, 7, 7, 0, 8, 8, 8, 255));
}

TEST(Png, ASidePastTheLimitIsRefused) {
  EXPECT_EQ(Outcome(Import(Png({16384, 1, 8}, std::vector<uint8_t>(16384)))), "ok");
  EXPECT_EQ(Outcome(Import(Png({16385, 1, 8}, std::vector<uint8_t>(16385)))), "limit-exceeded");
}

TEST(Jpeg, BaselineProgressiveGreyAndCmykBecomeRgba8) {
  EXPECT_THAT(Texels(Jpeg({200, 100, 50}, TJPF_RGB)), StartsNear(200, 100, 50));
  EXPECT_THAT(Texels(Jpeg({200, 100, 50}, TJPF_RGB, TJFLAG_PROGRESSIVE)), StartsNear(200, 100, 50));
  EXPECT_THAT(Texels(Jpeg({90}, TJPF_GRAY)), StartsNear(90, 90, 90));
  EXPECT_THAT(Texels(Jpeg({255, 128, 0, 200}, TJPF_CMYK)), StartsNear(200, 100, 0));
}

TEST(Jpeg, AHugeSizeInATinyFileIsRefused) {
  std::string file = Jpeg({90}, TJPF_GRAY);
  const size_t sides = file.find("\xFF\xC0") + 5;
  EXPECT_EQ(Outcome(Import(file.replace(sides, 4, "\x3F\xFF\x3F\xFF"))), "truncated-file");
  EXPECT_EQ(Outcome(Import(file.replace(sides, 4, "\x40\x01\x40\x01"))), "limit-exceeded");
}

TEST(Jpeg, StrayBytesBetweenSegmentsDrawAWarning) {
  std::string file = Jpeg({90}, TJPF_GRAY);
  file.insert(file.find("\xFF\xC0"), "junk");
  EXPECT_THAT(Imported(Import(file)).DiagnosticCodes(), ElementsAre("damaged-image"));
  EXPECT_THAT(Texels(file), StartsNear(90, 90, 90));
}

TEST(Tga, EachCornerCanComeFirst) {
  EXPECT_THAT(Reds(Tga(3, 2, 2, 8, 0x00, "\1\2\3\4")), ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(Reds(Tga(3, 2, 2, 8, 0x10, "\1\2\3\4")), ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(Reds(Tga(11, 2, 2, 8, 0x20, "\x82\1\0\4"s)), ElementsAre(1, 1, 1, 4));
}

TEST(Tga, AColourMapMayStartAtAnyIndex) {
  std::string file = Tga(1, 2, 1, 8, 0, "id\3\2\1\6\5\4\x08\x07");
  EXPECT_THAT(Texels(file.replace(0, 8, "\2\1\1\7\0\2\0\x18"s)),
              ElementsAre(4, 5, 6, 255, 1, 2, 3, 255));
}

TEST(Tga, ZeroAlphaCountsOnlyWhenTheHeaderDeclaresAlpha) {
  EXPECT_THAT(Texels(Tga(2, 1, 1, 32, 8, "\3\2\1\0"s)), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(Texels(Tga(2, 1, 1, 32, 0, "\3\2\1\0"s)), ElementsAre(1, 2, 3, 255));
}

TEST(Bmp, RowsPalettesMasksAndRunsAreRead) {
  EXPECT_THAT(Texels(Bmp(1, 2, 24, 0, "gap", "\3\2\1.\6\5\4.")),
              ElementsAre(4, 5, 6, 255, 1, 2, 3, 255));
  EXPECT_THAT(Reds(Bmp(3, 1, 1, 0, Serialize(7 << 16, 9 << 16), "\xA0...")), ElementsAre(9, 7, 9));
  EXPECT_THAT(Texels(Bmp(1, 1, 16, 6, Serialize(0xF00, 0xF0, 0xF, 0xF000), "\x3F\x81..")),
              ElementsAre(0x11, 0x33, 0xFF, 0x88));
  EXPECT_THAT(Reds(BmpWithRuns()), ElementsAre(2, 2, 2, 1, 1, 2, 1, 0));
  EXPECT_THAT(Reds(Bmp(4, 1, 4, 2, Serialize(0, 1 << 16, 2 << 16), "\0\2\1\0\3\x12\0\1"s)),
              ElementsAre(0, 1, 2, 1));
}

TEST(Webp, KeepsItsAlpha) { EXPECT_THAT(Texels(Webp()), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8)); }

TEST(Radiance, BecomesHalfFloatsTheRightWayUp) {
  EXPECT_THAT(HdrTexels(Radiance("+Y 2 +X 1", "\x80\x40\x20\x81\x80\x40\x20\x8B")),
              ElementsAre(1024, 512, 256, 1, 1, 0.5, 0.25, 1));
  EXPECT_EQ(HdrTexels(RadianceWithRuns())[28], 4);
  EXPECT_EQ(Outcome(Import(Radiance("+X 1 -Y 1", "rgbe"))), "unsupported-image");
}

TEST(Exr, ChannelsAreFoundByNameAndKeptFinite) {
  constexpr float kMost = 65504;
  EXPECT_THAT(HdrTexels(Exr({"A", "B", "G", "R"}, TINYEXR_COMPRESSIONTYPE_ZIP)),
              ElementsAre(4, 3, 2, 1, kMost, kMost, kMost, kMost));
  EXPECT_THAT(HdrTexels(Exr({"Depth.Z", "Sky.B", "Sky.G", "Sky.R"})),
              ElementsAre(4, 3, 2, 1, kMost, kMost, kMost, 1));
  EXPECT_THAT(HdrTexels(Exr({"A", "Y"})), ElementsAre(2, 2, 2, 1, kMost, kMost, kMost, kMost));
}

TEST(Exr, TheOrderOfLinesDoesNotTurnItOverAndLossyCompressionIsRefused) {
  const auto with = [](const std::string& attribute, char value) {
    std::string file = Exr({"Y"});
    file[file.find(attribute) + 2 * attribute.size() + 6] = value;
    return file;
  };
  EXPECT_EQ(HdrTexels(with("lineOrder", 1))[0], 1);
  EXPECT_EQ(Outcome(Import(with("compression", 8))), "unsupported-image");
}

TEST(Exr, EachLosslessCompressionIsReadAndAMisplacedChunkIsRefused) {
  for (int compression = 0; compression <= TINYEXR_COMPRESSIONTYPE_PIZ; ++compression)
    EXPECT_EQ(HdrTexels(Exr({"B", "G", "R"}, compression, 5000))[4 * 4999], 3) << compression;
  std::string file = Exr({"Y"});
  EXPECT_EQ(Outcome(Import(file.replace(file.size() - 12, 4, Serialize(0)))), "invalid-image");
}

TEST(Image, Ktx2AndDdsPassThroughWithRowsThatDescribeThem) {
  const auto shape = [](const std::string& file) {
    const Payload payload = Imported(Import(file)).result().payloads[0];
    EXPECT_EQ(payload.bytes, file);
    const ResourceRow& row = payload.row;
    return Cat(TextureFormatName(row.format), " ", row.width, "x", row.height, "x", row.layers, " ",
               row.mips);
  };
  EXPECT_EQ(shape(Ktx2()), "ktx2 2x2x6 2");
  EXPECT_EQ(shape(Dds()), "dds 8x4x1 4");
  std::string array = Dds().replace(84, 4, "DX10").insert(128, Serialize(71, 3, 0, 2, 0));
  EXPECT_EQ(Outcome(Import(array)), "truncated-file");
  EXPECT_EQ(shape(array.append(40, 'x')), "dds 8x4x2 4");
  EXPECT_EQ(Outcome(Import(Dds().replace(28, 1, "\5"))), "invalid-image");
  EXPECT_THAT(Imported(ImportImage({Dds()}, {.max_size = 4})).DiagnosticCodes(),
              ElementsAre("setting-not-applied"));
}

TEST(Image, AHugeSizeInATinyFileIsRefusedInEveryFormat) {
  for (const int side : {16384, 16385}) {
    std::string exr = Exr({"Y"});
    exr.replace(exr.find("dataWindow") + 29, 8, Serialize(side - 1, side - 1));
    for (const std::string& file :
         {Tga(10, side, side, 24, 0, "data"), Bmp(side, side, 24, 0, "", "data"),
          Bmp(side, side, 8, 1, "", "\0\1"s), Radiance(Cat("-Y ", side, " +X ", side), "data"), exr,
          Dds().replace(12, 8, Serialize(side, side))})
      EXPECT_EQ(Outcome(Import(file)), side == 16384 ? "truncated-file" : "limit-exceeded")
          << Printable(file);
  }
}

TEST(Image, EveryTruncationIsRefusedOrLosesNoTexel) {
  for (const std::string& file :
       {Png({2, 2, 8}, {1, 2, 3, 4}), Jpeg({200, 100, 50}, TJPF_RGB),
        Jpeg({200, 100, 50}, TJPF_RGB, TJFLAG_PROGRESSIVE),
        Tga(3, 200, 2, 8, 0, std::string(400, 'x')), Tga(11, 2, 2, 8, 0, "\x82\1\0\4"s),
        Bmp(1, 2, 24, 0, "", "bgr.BGR."), BmpWithRuns(), Webp(), Radiance("-Y 2 +X 1", "rgberGBE"),
        RadianceWithRuns(), Exr({"Y"}), Ktx2(), Dds()}) {
    // Only a whole header shows that a file is a TGA.
    for (size_t size = file[0] == 0 ? 18 : 1; size < file.size(); ++size) {
      const std::string cut = file.substr(0, size);
      if (Import(cut).ok()) {
        EXPECT_EQ(Texels(cut), Texels(file)) << size;
      } else {
        EXPECT_EQ(Outcome(Import(cut)), "truncated-file") << Printable(cut);
      }
    }
  }
}

TEST(Image, WhatIsNoImageHasACodeForEachCause) {
  EXPECT_EQ(Outcome(Import("")), "empty-file");
  EXPECT_EQ(Outcome(Import("version https://git-lfs.github.com/spec/v1\n")), "lfs-pointer");
  EXPECT_EQ(Outcome(Import("GIF89a")), "unknown-image-format");
  std::string file = Png({2, 2, 8}, {1, 2, 3, 4});
  file[file.find("IDAT") + 8] ^= 1;
  EXPECT_EQ(Outcome(Import(file)), "invalid-image");
}

}  // namespace

}  // namespace content
