#include "container/extract/texture_file.h"

#include <spng.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/block_decoder.h"

namespace content {
namespace {

std::string FromR8(std::string_view bytes) {
  std::string texels;
  for (const char grey : bytes) texels += {grey, grey, grey, '\xFF'};
  return texels;
}

std::string FromRgba16F(std::string_view bytes, const Texture& texture) {
  // Half floats from 0 to 1 are in the order of their bits.
  constexpr uint16_t kOne = 0x3C00;
  constexpr uint16_t kSign = 0x8000;
  std::array<uint8_t, kOne + 1> linear{};
  std::array<uint8_t, kOne + 1> srgb{};
  for (int bits = 0; bits <= kOne; ++bits) {
    const double value =
        bits < 1024 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
    linear[bits] = std::lround(255 * value);
    srgb[bits] = std::lround(
        255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055));
  }
  const auto& color = texture.usage == TextureUsage::kColor ? srgb : linear;
  std::string texels(bytes.size() / 2, '\0');
  for (size_t i = 0; i < texels.size(); ++i) {
    const auto bits = LoadAt<uint16_t>(bytes, 2 * i);
    if (bits < kSign)
      texels[i] = static_cast<char>((i % 4 == 3 ? linear : color)[std::min(bits, kOne)]);
  }
  return texels;
}

absl::StatusOr<std::string> ToRgba8(std::string_view bytes, const Texture& texture) {
  if (BlockSide(texture.format) > 1)
    return DecodeBlocks(texture.format, bytes, texture.width, texture.height);
  if (texture.format == TextureFormat::kR8) return FromR8(bytes);
  if (texture.format == TextureFormat::kRgba16F) return FromRgba16F(bytes, texture);
  return std::string(bytes);
}

struct DdsFormat {
  TextureFormat format;
  std::string_view four_cc;
  uint32_t dxgi_format = 0;  // Follows "DX10".
};

// BC1, BC3 and BC4 have their older names, which more programs read but which cannot say sRGB.
constexpr DdsFormat kDdsFormats[] = {
    {TextureFormat::kR8, "DX10", 61},        {TextureFormat::kRgba8, "DX10", 28},
    {TextureFormat::kRgba8Srgb, "DX10", 29}, {TextureFormat::kRgba16F, "DX10", 10},
    {TextureFormat::kBc1, "DXT1"},           {TextureFormat::kBc1Srgb, "DXT1"},
    {TextureFormat::kBc3, "DXT5"},           {TextureFormat::kBc3Srgb, "DXT5"},
    {TextureFormat::kBc4, "ATI1"},           {TextureFormat::kBc5, "DX10", 83},
    {TextureFormat::kBc7, "DX10", 98},       {TextureFormat::kBc7Srgb, "DX10", 99},
};

absl::StatusOr<Bytes> WritePng(const Texture& texture, const std::string& texels) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  if (context == nullptr) return absl::ResourceExhaustedError("out of memory for the PNG");
  spng_ihdr header{texture.width, texture.height, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // These files are for looking at, so speed counts for more than size.
  spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 2);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
  spng_set_ihdr(context.get(), &header);
  int error = spng_encode_image(context.get(), texels.data(), texels.size(), SPNG_FMT_PNG,
                                SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  void* file = error == SPNG_OK ? spng_get_png_buffer(context.get(), &size, &error) : nullptr;
  if (file == nullptr)
    return absl::ResourceExhaustedError(Cat("cannot encode the PNG: ", spng_strerror(error)));
  return Bytes({static_cast<const char*>(file), size}, std::shared_ptr<void>(file, std::free));
}

Bytes WriteDds(const Texture& texture, std::string_view payload) {
  const DdsFormat* const dds =
      std::find_if(std::begin(kDdsFormats), std::end(kDdsFormats),
                   [&](const DdsFormat& known) { return known.format == texture.format; });
  CHECK(dds != std::end(kDdsFormats));
  constexpr uint32_t kHeaderSize = 124;
  constexpr uint32_t kHasSidesFormatAndMips = 0x21007;
  constexpr uint32_t kHasPitch = 8;
  constexpr uint32_t kHasMipSize = 0x80000;
  constexpr uint32_t kPixelFormatSize = 32;
  constexpr uint32_t kHasFourCc = 4;
  constexpr uint32_t kCapsOfTexture = 0x1000;
  constexpr uint32_t kCapsOfMips = 0x400008;
  constexpr uint32_t kTwoDimensions = 3;
  const auto mips = static_cast<uint32_t>(texture.mips.size());
  const bool has_blocks = BlockSide(texture.format) > 1;
  const auto extent = static_cast<uint32_t>(
      MipSize(texture.format, texture.width, has_blocks ? texture.height : 1));
  ByteWriter file;
  file.Raw("DDS ");
  file(kHeaderSize, kHasSidesFormatAndMips | (has_blocks ? kHasMipSize : kHasPitch), texture.height,
       texture.width, extent, Reserved<4>{}, mips, Reserved<44>{}, kPixelFormatSize, kHasFourCc);
  file.Raw(dds->four_cc);
  file(Reserved<20>{}, kCapsOfTexture | (mips > 1 ? kCapsOfMips : 0), Reserved<16>{});
  if (dds->dxgi_format != 0)
    file(dds->dxgi_format, kTwoDimensions, Reserved<4>{}, /*layers=*/uint32_t{1}, Reserved<4>{});
  for (const Mip& mip : texture.mips) file.Raw(payload.substr(mip.offset, mip.size));
  return Bytes(file.Take());
}

Bytes WriteAstc(const Texture& texture, std::string_view blocks) {
  constexpr uint32_t kSignature = 0x5CA1AB13;
  const auto side = static_cast<uint8_t>(BlockSide(texture.format));
  ByteWriter file;
  file(kSignature, side, side, /*block depth=*/uint8_t{1});
  // Each has three bytes.
  for (const uint32_t extent : {texture.width, texture.height, 1U})
    file(static_cast<uint16_t>(extent), Reserved<1>{});
  file.Raw(blocks);
  return Bytes(file.Take());
}

}  // namespace

std::vector<std::string> ExtensionsFor(TextureFormat format) {
  if (format == TextureFormat::kKtx2File) return {".ktx2"};
  if (format == TextureFormat::kDdsFile) return {".dds"};
  return {".png", IsAstc(format) ? ".astc" : ".dds"};
}

absl::StatusOr<Bytes> WriteTextureFile(const CheckedAsset<Texture>& texture,
                                       std::string_view extension) {
  const Texture& layout = texture.value;
  if (extension == ".png") return WriteMipPng(texture, 0, "rgba");
  ASSIGN_OR_RETURN(const Bytes payload, texture.ReadPayload(0));
  if (layout.mips.empty()) return payload;
  if (extension == ".dds") return WriteDds(layout, payload.view());
  return WriteAstc(layout, payload.view().substr(layout.mips[0].offset, layout.mips[0].size));
}

absl::StatusOr<Bytes> WriteMipPng(const CheckedAsset<Texture>& texture, size_t mip,
                                  std::string_view channels) {
  const Mip& place = texture.value.mips.at(mip);
  const Texture layout{{}, place.width, place.height, texture.value.format, texture.value.usage};
  ASSIGN_OR_RETURN(const Bytes payload, texture.ReadPayload(0));
  ASSIGN_OR_RETURN(std::string texels,
                   ToRgba8(payload.view().substr(place.offset, place.size), layout));
  const size_t only =
      channels.size() == 1 ? std::string_view("rgba").find(channels) : std::string_view::npos;
  const bool is_grey = only != std::string_view::npos;
  for (size_t at = 0; (is_grey || channels == "rgb") && at < texels.size(); at += 4) {
    if (is_grey) texels[at] = texels[at + 1] = texels[at + 2] = texels[at + only];
    texels[at + 3] = '\xFF';
  }
  return WritePng(layout, texels);
}

}  // namespace content
