#include "container/extract/gpu_file_writers.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/archive.h"
#include "container/extract/gpu_formats.h"

namespace content {
namespace {

// BC1, BC3 and BC4 have their older names, which more programs read but which cannot say sRGB.
std::string_view FourCcOf(const Texture& texture) {
  const std::string_view name = TextureFormatName(texture.format).substr(0, 3);
  if (texture.shape != TextureShape::kFlat || texture.is_premultiplied) return "DX10";
  return name == "bc1" ? "DXT1" : name == "bc3" ? "DXT5" : name == "bc4" ? "ATI1" : "DX10";
}

// Of Khronos's Data Format Specification.
struct KhronosSample {
  int offset = 0;
  int bits = 0;
  int channel = 0;  // With its qualifiers.
  uint32_t lower = 0;
  uint32_t upper = UINT32_MAX;

  void Fields(auto& f) {
    f(static_cast<uint16_t>(offset), static_cast<uint8_t>(bits - 1), static_cast<uint8_t>(channel),
      Reserved<4>{}, lower, upper);
  }
};

// The colour model, and the samples.
std::pair<uint8_t, std::vector<KhronosSample>> KhronosLayout(TextureFormat format) {
  constexpr int kLinear = 0x10;
  constexpr int kExponent = 0x20;
  constexpr int kSigned = 0x40;
  constexpr int kFloat = 0x80;
  constexpr auto kOne = std::bit_cast<uint32_t>(1.0F);
  const int alpha = 15 | (IsSrgb(format) ? kLinear : 0);
  if (IsAstc(format)) return {162, {{0, 128}}};
  if (BlockSide(format) > 1) {
    const int number = TextureFormatName(format)[2] - '0';
    const std::vector<KhronosSample> samples[] = {
        {{0, 64, 1}}, {{0, 64, alpha}, {64, 64}}, {{0, 64, alpha}, {64, 64}},
        {{0, 64}},    {{0, 64}, {64, 64, 1}},     {{0, 128, kFloat, 0, kOne}},
        {{0, 128}}};
    return {127 + number, samples[number - 1]};
  }
  std::vector<KhronosSample> samples;
  const int count = format == TextureFormat::kR8 || format == TextureFormat::kR16 ? 1 : 4;
  const int bits = static_cast<int>(MipSize(format, 1, 1)) * 8 / count;
  for (int c = 0; c < count; ++c) {
    const int channel = c == 3 ? alpha : c;
    if (format == TextureFormat::kRgba16F) {
      samples.push_back(
          {c * bits, bits, channel | kFloat | kSigned, std::bit_cast<uint32_t>(-1.0F), kOne});
    } else if (format != TextureFormat::kRgb9e5) {
      samples.push_back({c * bits, bits, channel, 0, (1U << bits) - 1});
    } else if (c < 3) {
      samples.push_back({c * 9, 9, c, 0, 8448});
      samples.push_back({27, 5, c | kExponent, 15, 31});
    }
  }
  return {1, samples};
}

std::string DataFormatOf(const Texture& texture) {
  constexpr uint16_t kVersion = 2;
  constexpr uint8_t kBt709 = 1;
  const auto [model, samples] = KhronosLayout(texture.format);
  const auto size = static_cast<uint16_t>(24 + 16 * samples.size());
  const auto extent = static_cast<uint8_t>(BlockSide(texture.format) - 1);
  ByteWriter block;
  block(uint32_t{size + 4U}, Reserved<4>{}, kVersion, size, model, kBt709,
        static_cast<uint8_t>(IsSrgb(texture.format) ? 2 : 1), texture.is_premultiplied, extent,
        extent, Reserved<2>{}, MipSize(texture.format, 1, 1));
  for (const KhronosSample& sample : samples) block(sample);
  return block.Take();
}

}  // namespace

std::string WriteDds(const Texture& texture, std::string_view payload) {
  constexpr uint32_t kHeaderSize = 124;
  constexpr uint32_t kHasSidesFormatAndMips = 0x21007;
  constexpr uint32_t kHasPitch = 8;
  constexpr uint32_t kHasMipSize = 0x80000;
  constexpr uint32_t kHasDepth = 0x800000;
  constexpr uint32_t kPixelFormatSize = 32;
  constexpr uint32_t kHasFourCc = 4;
  constexpr uint32_t kCapsOfTexture = 0x1000;
  constexpr uint32_t kCapsOfMips = 0x400008;
  constexpr uint32_t kCapsOfLayers = 8;
  constexpr uint32_t kCapsOfCube = 0xFE00;
  constexpr uint32_t kCapsOfVolume = 0x200000;
  const auto mips = static_cast<uint32_t>(texture.mips.size());
  const bool has_blocks = BlockSide(texture.format) > 1;
  const bool is_cube = texture.shape == TextureShape::kCube;
  const bool is_volume = texture.shape == TextureShape::kVolume;
  const auto extent = static_cast<uint32_t>(
      MipSize(texture.format, texture.width, has_blocks ? texture.height : 1));
  ByteWriter file;
  file.Raw("DDS ");
  file(
      kHeaderSize,
      kHasSidesFormatAndMips | (has_blocks ? kHasMipSize : kHasPitch) | (is_volume ? kHasDepth : 0),
      texture.height, texture.width, extent, is_volume ? texture.layers : 0, mips, Reserved<44>{},
      kPixelFormatSize, kHasFourCc);
  file.Raw(FourCcOf(texture));
  file(Reserved<20>{},
       kCapsOfTexture | (mips > 1 ? kCapsOfMips : 0) | (is_cube || is_volume ? kCapsOfLayers : 0),
       is_cube     ? kCapsOfCube
       : is_volume ? kCapsOfVolume
                   : 0,
       Reserved<12>{});
  if (FourCcOf(texture) == "DX10")
    file(GpuFormatWith(&GpuFormat::format, texture.format).dxgi, /*dimensions=*/is_volume ? 4U : 3U,
         /*flags=*/is_cube ? 4U : 0U, is_cube || is_volume ? 1 : texture.layers,
         /*alpha=*/texture.is_premultiplied ? 2U : 0U);
  // Each layer has its mips together, unless it is a slice.
  for (size_t layer = 0; layer < (is_volume ? 1 : texture.layers); ++layer) {
    for (size_t level = 0; level < mips; ++level) {
      const Mip part = is_volume ? texture.mips[level] : texture.LayerOf(level, layer);
      file.Raw(payload.substr(part.offset, part.size));
    }
  }
  return file.Take();
}

std::string WriteKtx2(const Texture& texture, std::string_view payload) {
  const auto mips = static_cast<uint32_t>(texture.mips.size());
  const auto layers_if = [&](TextureShape shape) {
    return texture.shape == shape ? texture.layers : 0;
  };
  const std::string description = DataFormatOf(texture);
  const uint64_t block_size = MipSize(texture.format, 1, 1);
  const uint32_t type_size = BlockSide(texture.format) > 1              ? 1
                             : texture.format == TextureFormat::kRgb9e5 ? 4
                             : block_size == 2 || block_size == 8       ? 2
                                                                        : 1;
  const uint32_t index_end = 80 + 24 * mips;
  std::vector<uint64_t> offsets(mips);
  uint64_t end = index_end + description.size();
  for (size_t level = mips; level-- > 0; end += texture.mips[level].size)
    end = offsets[level] = AlignUp(end, std::max<uint64_t>(block_size, 4));

  ByteWriter file;
  file.Raw("\xABKTX 20\xBB\r\n\x1A\n");
  file(GpuFormatWith(&GpuFormat::format, texture.format).vulkan, type_size, texture.width,
       texture.height, layers_if(TextureShape::kVolume), layers_if(TextureShape::kArray),
       std::max(layers_if(TextureShape::kCube), 1U), mips, Reserved<4>{}, index_end,
       static_cast<uint32_t>(description.size()), Reserved<24>{});
  for (size_t level = 0; level < mips; ++level)
    file(offsets[level], uint64_t{texture.mips[level].size}, uint64_t{texture.mips[level].size});
  file.Raw(description);
  for (size_t level = mips; level-- > 0;) {
    file.PadTo(offsets[level]);
    file.Raw(payload.substr(texture.mips[level].offset, texture.mips[level].size));
  }
  return file.Take();
}

}  // namespace content
