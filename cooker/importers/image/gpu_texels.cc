#include "cooker/importers/image/gpu_texels.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/archive.h"
#include "base/status.h"
#include "container/extract/block_decoder.h"
#include "container/extract/gpu_formats.h"
#include "container/extract/half.h"

namespace content {
namespace {

constexpr uint32_t kByte0 = 0xFF;
constexpr uint32_t kByte1 = 0xFF00;
constexpr uint32_t kByte2 = 0xFF0000;
constexpr uint32_t kByte3 = 0xFF000000;

FileTexels Masked(uint32_t bytes, std::array<uint32_t, 4> masks, bool is_srgb = false) {
  return {.is_srgb = is_srgb, .block_bytes = bytes, .masks = masks};
}

FileTexels Values(uint32_t count, uint32_t each, bool are_floats) {
  return {.block_bytes = count * each, .values = count, .are_floats = are_floats};
}

FileTexels Ours(TextureFormat format) {
  const auto size = static_cast<uint32_t>(MipSize(format, 1, 1));
  FileTexels texels = format == TextureFormat::kR8    ? Masked(1, {kByte0})
                      : format == TextureFormat::kR16 ? Values(1, 2, false)
                      : size == 8 ? Values(4, 2, format == TextureFormat::kRgba16F)
                                  : Masked(size, {kByte0, kByte1, kByte2, kByte3});
  texels.format = format;
  texels.is_srgb = IsSrgb(format);
  texels.block_width = texels.block_height = BlockSide(format);
  return texels;
}

std::optional<FileTexels> OfVulkan(uint32_t number) {
  constexpr uint32_t kFirstAstc = 157;
  constexpr uint8_t kFootprints[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                        {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                        {10, 8}, {10, 10}, {12, 10}, {12, 12}};
  // BC1 with no alpha has the same blocks.
  if (number == 131 || number == 132) number += 2;
  if (const GpuFormat ours = GpuFormatWith(&GpuFormat::vulkan, number); ours.vulkan != 0)
    return Ours(ours.format);
  if (const uint32_t astc = number - kFirstAstc; astc < 2 * std::size(kFootprints))
    return FileTexels{TextureFormat::kNone, astc % 2 == 1, kFootprints[astc / 2][0],
                      kFootprints[astc / 2][1], 16};
  const std::pair<uint32_t, FileTexels> others[] = {
      {4, Masked(2, {0xF800, 0x7E0, 0x1F})},
      {15, Masked(1, {kByte0}, true)},
      {16, Masked(2, {kByte0, kByte1})},
      {23, Masked(3, {kByte0, kByte1, kByte2})},
      {29, Masked(3, {kByte0, kByte1, kByte2}, true)},
      {30, Masked(3, {kByte2, kByte1, kByte0})},
      {36, Masked(3, {kByte2, kByte1, kByte0}, true)},
      {44, Masked(4, {kByte2, kByte1, kByte0, kByte3})},
      {50, Masked(4, {kByte2, kByte1, kByte0, kByte3}, true)},
      {64, Masked(4, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000})},
      {76, Values(1, 2, true)},
      {77, Values(2, 2, false)},
      {83, Values(2, 2, true)},
      {84, Values(3, 2, false)},
      {90, Values(3, 2, true)},
      {100, Values(1, 4, true)},
      {103, Values(2, 4, true)},
      {106, Values(3, 4, true)},
      {109, Values(4, 4, true)}};
  for (const auto& [known, texels] : others) {
    if (known == number) return texels;
  }
  return std::nullopt;
}

std::optional<FileTexels> OfDxgi(uint32_t number) {
  if (number == 88 || number == 93) return Masked(4, {kByte2, kByte1, kByte0}, number == 93);
  // Some tools write ASTC with numbers that Direct3D once set aside.
  if (number >= 134 && number <= 187 && (number - 134) % 4 < 2)
    return OfVulkan(157 + (number - 134) / 4 * 2 + number % 2);
  constexpr std::pair<uint32_t, uint32_t> kInVulkan[] = {
      {2, 109},  {6, 106}, {16, 103}, {24, 64},  {27, 37},  {34, 83},  {35, 77},
      {41, 100}, {49, 16}, {54, 76},  {70, 133}, {73, 135}, {76, 137}, {79, 139},
      {82, 141}, {85, 4},  {87, 44},  {91, 50},  {97, 145}};
  for (const auto& [dxgi, vulkan] : kInVulkan) {
    if (dxgi == number) return OfVulkan(vulkan);
  }
  return OfVulkan(GpuFormatWith(&GpuFormat::dxgi, number).vulkan);
}

std::optional<FileTexels> OfFourCc(std::string_view code, bool is_srgb) {
  const uint32_t srgb = is_srgb ? 1 : 0;
  if (code == "DXT1") return OfDxgi(71 + srgb);
  if (code == "DXT2" || code == "DXT3") return OfDxgi(74 + srgb);
  if (code == "DXT4" || code == "DXT5") return OfDxgi(77 + srgb);
  if (code == "ATI1" || code == "BC4U") return OfDxgi(80);
  if (code == "ATI2" || code == "BC5U") return OfDxgi(83);
  constexpr std::pair<uint32_t, uint32_t> kOfDirect3d9[] = {
      {36, 11}, {111, 54}, {112, 34}, {113, 10}, {114, 41}, {115, 16}, {116, 2}};
  for (const auto& [old, dxgi] : kOfDirect3d9) {
    if (LoadAt<uint32_t>(code, 0) == old) return OfDxgi(dxgi);
  }
  return std::nullopt;
}

Rgba TexelAt(const FileTexels& texels, std::string_view bytes) {
  Rgba values = {0, 0, 0, 1};
  for (size_t c = 0; c < texels.values; ++c) {
    if (texels.block_bytes == 4 * texels.values) {
      values[c] = LoadAt<float>(bytes, 4 * c);
    } else {
      const auto bits = LoadAt<uint16_t>(bytes, 2 * c);
      values[c] = texels.are_floats ? FromHalf(bits) : static_cast<float>(bits) / 0xFFFF;
    }
  }
  uint32_t bits = 0;
  if (texels.values == 0) std::memcpy(&bits, bytes.data(), texels.block_bytes);
  for (size_t c = 0; c < 4; ++c) {
    if (const uint32_t mask = texels.masks[c]; mask != 0)
      values[c] = static_cast<float>(bits & mask) / static_cast<float>(mask);
  }
  if (texels.values < 2 && texels.masks[1] == 0) values[1] = values[2] = values[0];
  return values;
}

}  // namespace

uint64_t FileTexels::SizeOf(uint32_t width, uint32_t height) const {
  return AlignUp(width, block_width) / block_width *
         (AlignUp(height, block_height) / block_height) * block_bytes;
}

std::optional<FileTexels> TexelsOfDds(std::string_view file, bool srgb_if_untold) {
  constexpr uint32_t kHasAlpha = 3;
  constexpr uint32_t kHasFourCc = 4;
  constexpr uint32_t kRgbGreyOrAlpha = 0x20042;
  const auto field = [&](size_t offset) { return LoadAt<uint32_t>(file, offset); };
  if (file.substr(84, 4) == "DX10") return OfDxgi(field(128));
  if ((field(80) & kHasFourCc) != 0) return OfFourCc(file.substr(84, 4), srgb_if_untold);
  const uint32_t bits = field(88);
  if ((field(80) & kRgbGreyOrAlpha) == 0 || bits == 0 || bits > 32 || bits % 8 != 0)
    return std::nullopt;
  FileTexels texels = Masked(
      bits / 8, {field(92), field(96), field(100), (field(80) & kHasAlpha) != 0 ? field(104) : 0},
      srgb_if_untold);
  // Writers disagree on the masks of grey.
  constexpr uint32_t kGrey = 0x20000;
  if ((field(80) & kGrey) != 0 && bits <= 16)
    texels.masks = (field(80) & kHasAlpha) != 0 && bits == 16
                       ? std::array{kByte0, 0U, 0U, kByte1}
                       : std::array{(1U << bits) - 1, 0U, 0U, 0U};
  return texels;
}

std::optional<FileTexels> TexelsOfKtx2(std::string_view file) {
  return OfVulkan(LoadAt<uint32_t>(file, 12));
}

absl::StatusOr<SourceImage> DecodeFileTexels(const FileTexels& texels, std::string_view bytes,
                                             uint32_t width, uint32_t height) {
  if (texels.has_blocks() || IsPackedHdr(texels.format)) {
    SourceImage image{.width = width, .height = height, .hdr = IsPackedHdr(texels.format)};
    ASSIGN_OR_RETURN(image.texels, texels.format == TextureFormat::kNone
                                       ? DecodeAstc(texels.block_width, texels.block_height,
                                                    texels.is_srgb, bytes, width, height)
                                       : DecodeBlocks(texels.format, bytes, width, height));
    return image;
  }
  const bool is_deep =
      texels.values > 0 || std::any_of(texels.masks.begin(), texels.masks.end(),
                                       [](uint32_t mask) { return std::popcount(mask) > 8; });
  SourceImage image =
      SourceImage::Blank(width, height, texels.are_floats, is_deep && !texels.are_floats);
  image.lost_bits = texels.block_bytes == 4 * texels.values;
  for (size_t i = 0; i < image.count(); ++i)
    image.Store(i, TexelAt(texels, bytes.substr(i * texels.block_bytes)));
  return image;
}

}  // namespace content
