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

namespace content {
namespace {

// Gives one mip as RGBA8.
using MipDecoder = std::string (*)(std::string_view bytes, const Texture& texture);

std::string FromRgba8(std::string_view bytes, const Texture& /*texture*/) {
  return std::string(bytes);
}

std::string FromR8(std::string_view bytes, const Texture& /*texture*/) {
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

struct Encoding {
  TextureFormat format;
  uint32_t dxgi_format;
  MipDecoder decode;
};

constexpr Encoding kEncodings[] = {
    {TextureFormat::kR8, 61, FromR8},
    {TextureFormat::kRgba8, 28, FromRgba8},
    {TextureFormat::kRgba8Srgb, 29, FromRgba8},
    {TextureFormat::kRgba16F, 10, FromRgba16F},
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

Bytes WriteDds(const Texture& texture, uint32_t dxgi_format, std::string_view payload) {
  constexpr uint32_t kHeaderSize = 124;
  constexpr uint32_t kHasSidesPitchFormatAndMips = 0x2100F;
  constexpr uint32_t kPixelFormatSize = 32;
  constexpr uint32_t kHasFourCc = 4;
  constexpr uint32_t kCapsOfTexture = 0x1000;
  constexpr uint32_t kCapsOfMips = 0x400008;
  constexpr uint32_t kTwoDimensions = 3;
  const auto mips = static_cast<uint32_t>(texture.mips.size());
  const auto pitch = static_cast<uint32_t>(MipSize(texture.format, texture.width, 1));
  ByteWriter file;
  file.Raw("DDS ");
  file(kHeaderSize, kHasSidesPitchFormatAndMips, texture.height, texture.width, pitch,
       Reserved<4>{}, mips, Reserved<44>{}, kPixelFormatSize, kHasFourCc);
  file.Raw("DX10");
  file(Reserved<20>{}, kCapsOfTexture | (mips > 1 ? kCapsOfMips : 0), Reserved<16>{});
  file(dxgi_format, kTwoDimensions, Reserved<4>{}, /*layers=*/uint32_t{1}, Reserved<4>{});
  for (const Mip& mip : texture.mips) file.Raw(payload.substr(mip.offset, mip.size));
  return Bytes(file.Take());
}

}  // namespace

std::vector<std::string> ExtensionsFor(TextureFormat format) {
  if (format == TextureFormat::kKtx2File) return {".ktx2"};
  if (format == TextureFormat::kDdsFile) return {".dds"};
  return {".png", ".dds"};
}

absl::StatusOr<Bytes> WriteTextureFile(const CheckedAsset<Texture>& texture,
                                       std::string_view extension) {
  const Texture& layout = texture.value;
  ASSIGN_OR_RETURN(const Bytes payload, texture.ReadPayload(0));
  if (layout.mips.empty()) return payload;
  for (const Encoding& encoding : kEncodings) {
    if (encoding.format != layout.format) continue;
    if (extension == ".dds") return WriteDds(layout, encoding.dxgi_format, payload.view());
    const Mip& largest = layout.mips[0];
    return WritePng(layout,
                    encoding.decode(payload.view().substr(largest.offset, largest.size), layout));
  }
  return absl::UnimplementedError(Cat("a texture in ", TextureFormatName(layout.format),
                                      " cannot be extracted; use the profile raw"));
}

}  // namespace content
