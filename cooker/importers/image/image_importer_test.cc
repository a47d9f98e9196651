#include "cooker/importers/image/image_importer.h"

#include <spng.h>
#include <turbojpeg.h>

#include <cstdlib>

#include "base/status.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

absl::StatusOr<ImportResult> Import(std::string_view file) {
  return ImageImporter().import({.source = file, .settings = {.texture = {.mips = false}}});
}

std::vector<uint8_t> Texels(std::string_view file) {
  const Imported imported(Import(file));
  return {imported.result().payloads[0].bytes.begin(), imported.result().payloads[0].bytes.end()};
}

std::string Png(spng_ihdr header, const std::vector<uint8_t>& rows, spng_plte* palette = nullptr,
                spng_trns* transparency = nullptr) {
  spng_ctx* context = spng_ctx_new(SPNG_CTX_ENCODER);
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

TEST(Image, EveryTruncationIsRefusedOrLosesNoTexel) {
  for (const std::string& file : {Png({2, 2, 8}, {1, 2, 3, 4}), Jpeg({200, 100, 50}, TJPF_RGB),
                                  Jpeg({200, 100, 50}, TJPF_RGB, TJFLAG_PROGRESSIVE)}) {
    for (size_t size = 1; size < file.size(); ++size) {
      const std::string cut = file.substr(0, size);
      if (Import(cut).ok()) {
        EXPECT_EQ(Texels(cut), Texels(file)) << size;
      } else {
        EXPECT_EQ(Outcome(Import(cut)), "truncated-file") << size << " of " << file.size();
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
