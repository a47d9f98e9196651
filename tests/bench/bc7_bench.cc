// Prints, as Markdown, the quality and speed of the BC7 encoder beside astcenc 4x4 -fast.
// Usage: bc7_bench CORPUS

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/block_decoder.h"
#include "cooker/importers/block/astc.h"
#include "cooker/importers/block/bc7.h"
#include "cooker/importers/block/simple_bc.h"
#include "cooker/importers/image/image_importer.h"

namespace content {
namespace {

struct Picture {
  std::string texels;
  uint32_t width = 0;
  uint32_t height = 0;

  ImageView view() const {
    return {reinterpret_cast<const uint8_t*>(texels.data()), width, height};
  }
};

struct Encoder {
  std::string name;
  TextureFormat format;
  std::function<std::string(ImageView)> encode;
};

// Judges decoded texels against the original ones.
using Measure = double (*)(const std::string& original, const std::string& decoded);

// Alpha and normal maps are halved to this, and no more of them are taken than kMostPictures, to
// keep the run short.
constexpr uint32_t kLargestSide = 1024;
constexpr size_t kMostPictures = 8;

double ThreadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// An exact picture counts as if one value were off by one.
template <size_t kChannels>
double Psnr(const std::string& original, const std::string& decoded) {
  double error = 0;
  for (size_t i = 0; i < original.size(); ++i) {
    const int miss = static_cast<uint8_t>(original[i]) - static_cast<uint8_t>(decoded[i]);
    if (i % 4 < kChannels) error += miss * miss;
  }
  const double values = static_cast<double>(original.size()) / 4 * kChannels;
  return 10 * std::log10(255.0 * 255 * values / std::max(error, 1.0));
}

double MeanDegrees(const std::string& original, const std::string& decoded) {
  double sum = 0;
  for (size_t at = 0; at < original.size(); at += 4) {
    double aa = 0;
    double ab = 0;
    double bb = 0;
    for (size_t i = at; i < at + 3; ++i) {
      const double a = static_cast<uint8_t>(original[i]) - 127.5;
      const double b = static_cast<uint8_t>(decoded[i]) - 127.5;
      aa += a * a;
      ab += a * b;
      bb += b * b;
    }
    sum += std::acos(std::clamp(ab / std::sqrt(aa * bb), -1.0, 1.0));
  }
  return sum * 4 / static_cast<double>(original.size()) * 180 / std::numbers::pi;
}

bool AnyPicture(const Picture& /*picture*/) { return true; }

bool HasAlpha(const Picture& picture) {
  for (size_t i = 3; i < picture.texels.size(); i += 4) {
    if (picture.texels[i] != picture.texels[3]) return true;
  }
  return false;
}

// In the order of their paths, without repeats or very small ones.
std::vector<Picture> Load(const std::string& folder, std::string_view in_name,
                          TextureSettings settings, bool (*wanted)(const Picture&)) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = AsciiLower(entry.path().filename().string());
    if ((name.ends_with(".png") || name.ends_with(".jpg")) &&
        name.find(in_name) != std::string::npos)
      paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  settings.mips = false;
  std::vector<Picture> pictures;
  for (size_t i = 0; i < paths.size() && pictures.size() < kMostPictures; ++i) {
    const std::string file = ReadFile(paths[i]).value_or("");
    const auto result = ImportImage({file}, settings);
    if (!result.ok()) continue;
    const Payload& payload = result->payloads[0];
    const Picture picture{payload.bytes, payload.row.width, payload.row.height};
    const auto same = [&](const Picture& other) { return other.texels == picture.texels; };
    if (picture.width >= 128 && wanted(picture) &&
        std::none_of(pictures.begin(), pictures.end(), same))
      pictures.push_back(picture);
  }
  return pictures;
}

// The encoders take turns on each picture, so that the machine's load falls on all alike. The first
// is the one that the others are compared with.
void Compare(const char* title, const char* unit, Measure measure,
             const std::vector<Picture>& pictures, const std::vector<Encoder>& encoders) {
  std::vector<double> scores(encoders.size());
  std::vector<double> seconds(encoders.size());
  double megatexels = 0;
  for (const Picture& picture : pictures) {
    megatexels += 1e-6 * picture.width * picture.height;
    for (size_t i = 0; i < encoders.size(); ++i) {
      const double start = ThreadSeconds();
      const std::string blocks = encoders[i].encode(picture.view());
      seconds[i] += ThreadSeconds() - start;
      const auto decoded = DecodeBlocks(encoders[i].format, blocks, picture.width, picture.height);
      CHECK(decoded.ok());
      scores[i] += measure(picture.texels, *decoded) / static_cast<double>(pictures.size());
    }
  }
  std::printf("%s: %zu images, %.1f Mtexel, one thread.\n\n", title, pictures.size(), megatexels);
  if (pictures.empty()) return;
  std::printf(
      "| Encoder | %s | Beside astcenc | CPU seconds | Mtexel/s | Speed beside astcenc |\n"
      "| --- | --- | --- | --- | --- | --- |\n",
      unit);
  for (size_t i = 0; i < encoders.size(); ++i) {
    std::printf("| %s | %.2f | %+.2f | %.3f | %.1f | %.1fx |\n", encoders[i].name.c_str(),
                scores[i], scores[i] - scores[0], seconds[i], megatexels / seconds[i],
                seconds[0] / seconds[i]);
  }
  std::printf("\n");
  std::fflush(stdout);
}

Encoder Bc7(const std::string& name, Quality quality, EncoderPath path = EncoderPaths().back()) {
  return {name, TextureFormat::kBc7,
          [=](ImageView image) { return EncodeBc7(image, quality, 1, path); }};
}

void Run(const std::string& corpus) {
  AstcEncoder astc(TextureFormat::kAstc4x4, Quality::kNormal, 1);
  const std::vector<Encoder> usual = {{"astcenc 4x4 -fast", TextureFormat::kAstc4x4,
                                       [&](ImageView image) { return astc.Encode(image); }},
                                      Bc7("BC7 normal", Quality::kNormal),
                                      Bc7("BC7 fast", Quality::kFast)};
  std::printf("%s; BC7 on its %s path.\n\n", AstcLibraryVersion().c_str(),
              EncoderPaths().back().name);

  std::vector<Encoder> encoders = usual;
  for (const EncoderPath& path : std::span(EncoderPaths()).first(EncoderPaths().size() - 1))
    encoders.push_back(Bc7(Cat("BC7 normal, ", path.name), Quality::kNormal, path));
  Compare("Photos", "Mean RGB PSNR, dB", Psnr<3>,
          Load(corpus + "/images/photo", "", {}, AnyPicture), encoders);

  Compare("Images with alpha", "Mean RGBA PSNR, dB", Psnr<4>,
          Load(corpus + "/khronos", ".png", {.max_size = kLargestSide}, HasAlpha), usual);

  encoders = usual;
  encoders.push_back(
      {"BC5", TextureFormat::kBc5, [](ImageView image) { return EncodeBc5(image, 1); }});
  Compare("Normal maps", "Mean angular error, degrees", MeanDegrees,
          Load(corpus + "/khronos", "normal.",
               {.usage = TextureUsage::kNormal, .max_size = kLargestSide}, AnyPicture),
          encoders);
}

}  // namespace
}  // namespace content

int main(int argc, char** argv) {
  if (argc != 2 || !std::filesystem::is_directory(std::string(argv[1]) + "/images/photo") ||
      !std::filesystem::is_directory(std::string(argv[1]) + "/khronos")) {
    std::fputs("usage: bc7_bench CORPUS, a folder that holds images/photo and khronos\n", stderr);
    return 2;
  }
  content::Run(argv[1]);
  return 0;
}
