// Prints, as Markdown, the quality and speed of the BC6H encoder beside astcenc 4x4 -fast, and how
// full an atlas's pages are.
// Usage: hdr_bench CORPUS

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <random>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/status.h"
#include "container/extract/block_decoder.h"
#include "cooker/importers/block/bc6h.h"
#include "cooker/importers/composite/atlas.h"
#include "cooker/importers/image/image_importer.h"
#include "format/sprites.h"

namespace content {
namespace {

double SecondsOf(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// The error of 8-bit pictures with a gamma of 2.2, at each stop from -10 to 10.
double MultiExposurePsnr(const SourceImage& original, const SourceImage& decoded) {
  double error = 0;
  for (size_t i = 0; i < original.count(); ++i) {
    for (int c = 0; c < 3; ++c) {
      double a = 255 * std::pow(original.Load(i)[c] / 1024.0, 1 / 2.2);
      double b = 255 * std::pow(decoded.Load(i)[c] / 1024.0, 1 / 2.2);
      for (int stop = -10; stop <= 10; ++stop) {
        error += std::pow(std::min(a, 255.0) - std::min(b, 255.0), 2);
        a *= std::exp2(1 / 2.2);
        b *= std::exp2(1 / 2.2);
      }
    }
  }
  return 10 * std::log10(255.0 * 255 * 3 * 21 * static_cast<double>(original.count()) / error);
}

// Each replaces the image's texels with what comes back, and gives the seconds of the encoding.
using RoundTrip = std::function<double(SourceImage& image)>;

double ThroughAstc(SourceImage& image) {
  constexpr astcenc_swizzle kAsItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  astcenc_config config;
  astcenc_context* context = nullptr;
  CHECK(astcenc_config_init(ASTCENC_PRF_HDR_RGB_LDR_A, 4, 4, 1, ASTCENC_PRE_FAST, 0, &config) ==
        ASTCENC_SUCCESS);
  CHECK(astcenc_context_alloc(&config, 1, &context) == ASTCENC_SUCCESS);
  void* slice = image.Texel(0);
  astcenc_image view{image.width, image.height, 1, ASTCENC_TYPE_F16, &slice};
  std::vector<uint8_t> blocks(MipSize(TextureFormat::kAstc4x4, image.width, image.height));
  const double seconds = SecondsOf([&] {
    CHECK(astcenc_compress_image(context, &view, &kAsItIs, blocks.data(), blocks.size(), 0) ==
          ASTCENC_SUCCESS);
  });
  CHECK(astcenc_decompress_image(context, blocks.data(), blocks.size(), &view, &kAsItIs, 0) ==
        ASTCENC_SUCCESS);
  astcenc_context_free(context);
  return seconds;
}

RoundTrip ThroughBc6h(Quality quality, EncoderPath path) {
  return [=](SourceImage& image) {
    std::string blocks;
    const double seconds = SecondsOf([&] {
      blocks = EncodeBc6h({image.Texel(0), image.width, image.height}, quality, 1, path);
    });
    image.texels = *DecodeBlocks(TextureFormat::kBc6h, blocks, image.width, image.height);
    return seconds;
  };
}

void CompareHdr(const std::string& folder) {
  std::vector<SourceImage> images;
  double megatexels = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    Diagnostics warnings;
    const absl::StatusOr<SourceImage> image =
        DecodeImage(ReadFile(entry.path()).value_or(""), true, warnings);
    if (image.ok() && image->hdr)
      megatexels += 1e-6 * static_cast<double>(images.emplace_back(*image).count());
  }
  std::printf(
      "HDR: %zu images, %.1f Mtexel, one thread.\n\n"
      "| Encoder | Mean mPSNR, dB | Beside astcenc | CPU seconds | Mtexel/s | Speed beside astcenc "
      "|\n| --- | --- | --- | --- | --- | --- |\n",
      images.size(), megatexels);
  const std::pair<const char*, RoundTrip> encoders[] = {
      {"astcenc 4x4 -fast", ThroughAstc},
      {"BC6H normal", ThroughBc6h(Quality::kNormal, EncoderPaths().back())},
      {"BC6H fast", ThroughBc6h(Quality::kFast, EncoderPaths().back())},
      {"BC6H normal, portable", ThroughBc6h(Quality::kNormal, PortablePath())}};
  std::optional<std::pair<double, double>> first;
  for (const auto& [name, round_trip] : encoders) {
    double score = 0;
    double seconds = 0;
    for (const SourceImage& image : images) {
      SourceImage decoded = image;
      seconds += round_trip(decoded);
      score += MultiExposurePsnr(image, decoded) / static_cast<double>(images.size());
    }
    if (!first) first = {score, seconds};
    std::printf("| %s | %.2f | %+.2f | %.3f | %.1f | %.1fx |\n", name, score, score - first->first,
                seconds, megatexels / seconds, first->second / seconds);
  }
}

// Half are icons, a third are of middle size, and the rest are panels. Padding counts as empty.
void FillAtlas(uint32_t page_side) {
  AtlasRecipe recipe{.page_size = page_side};
  for (int i = 1000; i < 2000; ++i)
    recipe.sprites.push_back({std::to_string(i), {std::to_string(i)}});
  std::mt19937 random(1);
  const auto paint_tga = [&](const std::string& name) {
    const int kind = std::stoi(name) % 6;
    const uint32_t most = kind < 3 ? 48 : kind < 5 ? 128 : 320;
    std::array<uint16_t, 2> sides{};
    for (uint16_t& side : sides) side = most / 4 + random() % (most * 3 / 4);
    return Serialize(uint32_t{2 << 16}, Reserved<8>{}, sides, uint16_t{24}) +
           std::string(size_t{3} * sides[0] * sides[1], 'x');
  };
  absl::StatusOr<ImportResult> result;
  const double seconds = SecondsOf([&] {
    result = ImportAtlas({.read_input = paint_tga}, recipe,
                         {.mips = false, .compression = Compression::kBc});
  });
  CHECK(result.ok());
  std::vector<double> fills(result->payloads.size());
  const SpriteAtlas atlas = *DecodeSpriteAtlas(result->products[0].descriptor);
  for (const Sprite& sprite : atlas.sprites)
    fills[sprite.page] += 100.0 * sprite.width * sprite.height / page_side / page_side;
  std::printf("| %u | %zu | %.1f%% | %s | %.2f |\n", page_side, fills.size(),
              *std::min_element(fills.begin(), fills.end() - 1),
              result->diagnostics.empty() ? "Yes" : "No", seconds);
}

}  // namespace
}  // namespace content

int main(int argc, char** argv) {
  if (argc != 2 || !std::filesystem::is_directory(std::string(argv[1]) + "/images/hdr")) {
    std::fputs("usage: hdr_bench CORPUS, a folder that holds images/hdr\n", stderr);
    return 2;
  }
  content::CompareHdr(std::string(argv[1]) + "/images/hdr");
  std::puts(
      "\nAn atlas of 1,000 sprites with sides from 12 to 320, in BC7.\n\n"
      "| Page | Pages | The emptiest but the last | Aligned to blocks | CPU seconds |\n"
      "| --- | --- | --- | --- | --- |");
  for (const uint32_t side : {1024, 2048}) content::FillAtlas(side);
  return 0;
}
