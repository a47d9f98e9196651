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
#include "container/extract/gpu_file_writers.h"
#include "container/extract/half.h"

namespace content {
namespace {

std::string FromR8(std::string_view bytes) {
  std::string texels;
  for (const char grey : bytes) texels += {grey, grey, grey, '\xFF'};
  return texels;
}

std::string FromRgba16F(std::string_view bytes, const Texture& texture, double exposure) {
  // Half floats from 0 to infinity are in the order of their bits.
  constexpr uint16_t kInfinity = 0x7C00;
  constexpr uint16_t kSign = 0x8000;
  std::vector<uint8_t> alpha(kInfinity + 1);
  std::vector<uint8_t> color(kInfinity + 1);
  for (uint16_t bits = 0; bits <= kInfinity; ++bits) {
    const double value = std::min(FromHalf(bits) * exposure, 1.0);
    const double srgb =
        value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    alpha[bits] = std::lround(255.0 * std::min(FromHalf(bits), 1.0F));
    color[bits] = std::lround(255 * (texture.usage == TextureUsage::kColor ? srgb : value));
  }
  std::string texels(bytes.size() / 2, '\0');
  for (size_t i = 0; i < texels.size(); ++i) {
    const auto bits = LoadAt<uint16_t>(bytes, 2 * i);
    if (bits < kSign)
      texels[i] = static_cast<char>((i % 4 == 3 ? alpha : color)[std::min(bits, kInfinity)]);
  }
  return texels;
}

bool Has16Bits(TextureFormat format) {
  return format == TextureFormat::kR16 || format == TextureFormat::kRgba16;
}

absl::StatusOr<std::string> ToRgba8(std::string_view bytes, const Mip& sides,
                                    const Texture& texture, double exposure) {
  if (BlockSide(texture.format) > 1 || IsPackedHdr(texture.format)) {
    ASSIGN_OR_RETURN(std::string texels,
                     DecodeBlocks(texture.format, bytes, sides.width, sides.height));
    if (IsPackedHdr(texture.format)) return FromRgba16F(texels, texture, exposure);
    return texels;
  }
  if (texture.format == TextureFormat::kRgba16F) return FromRgba16F(bytes, texture, exposure);
  const size_t step = Has16Bits(texture.format) ? 2 : 1;
  std::string high(bytes.size() / step, '\0');
  for (size_t i = 0; i < high.size(); ++i) high[i] = bytes[i * step + step - 1];
  return MipSize(texture.format, 1, 1) == step ? FromR8(high) : high;
}

void KeepChannels(std::string_view channels, std::string& texels) {
  const size_t only =
      channels.size() == 1 ? std::string_view("rgba").find(channels) : std::string_view::npos;
  const bool is_grey = only != std::string_view::npos;
  for (size_t at = 0; (is_grey || channels == "rgb") && at < texels.size(); at += 4) {
    if (is_grey) texels[at] = texels[at + 1] = texels[at + 2] = texels[at + only];
    texels[at + 3] = '\xFF';
  }
}

absl::StatusOr<Bytes> WritePng(spng_ihdr header, const std::string& texels) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  if (context == nullptr) return absl::ResourceExhaustedError("out of memory for the PNG");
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

Bytes WriteAstc(const Texture& texture, std::string_view blocks) {
  constexpr uint32_t kSignature = 0x5CA1AB13;
  const auto side = static_cast<uint8_t>(BlockSide(texture.format));
  ByteWriter file;
  file(kSignature, side, side, /*block depth=*/uint8_t{1});
  // Each has three bytes.
  for (const uint32_t extent : {texture.width, texture.height, texture.layers})
    file(static_cast<uint16_t>(extent), Reserved<1>{});
  file.Raw(blocks);
  return Bytes(file.Take());
}

}  // namespace

std::vector<std::string> ExtensionsFor(TextureFormat format) {
  if (format == TextureFormat::kKtx2File) return {".ktx2"};
  if (format == TextureFormat::kDdsFile) return {".dds"};
  return {".png", IsAstc(format) ? ".astc" : ".dds", ".ktx2"};
}

absl::StatusOr<Bytes> WriteTextureFile(const CheckedAsset<Texture>& texture,
                                       std::string_view extension) {
  const Texture& layout = texture.value;
  if (extension == ".png" && !Has16Bits(layout.format)) return WriteMipPng(texture, {});
  ASSIGN_OR_RETURN(const Bytes payload, texture.ReadPayload(0));
  if (layout.mips.empty()) return payload;
  if (extension == ".dds") return Bytes(WriteDds(layout, payload.view()));
  if (extension == ".ktx2") return Bytes(WriteKtx2(layout, payload.view()));
  const std::string_view largest =
      payload.view().substr(layout.mips[0].offset, layout.mips[0].size);
  if (extension == ".astc") return WriteAstc(layout, largest);
  const uint8_t type = layout.format == TextureFormat::kR16 ? SPNG_COLOR_TYPE_GRAYSCALE
                                                            : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  return WritePng({layout.width, layout.height * layout.layers, 16, type}, std::string(largest));
}

absl::StatusOr<Bytes> WriteMipPng(const CheckedAsset<Texture>& texture,
                                  const PictureOptions& options) {
  // The cells of +X, -X, +Y, -Y, +Z and -Z in a sheet of four by three.
  constexpr uint32_t kCross[] = {6, 4, 1, 9, 5, 7};
  const Texture& layout = texture.value;
  const Mip& sides = layout.mips.at(options.mip);
  const uint32_t layers = layout.LayersAt(options.mip);
  const uint32_t count = options.layer ? 1 : layers;
  const bool is_cross = options.as_sheet && layout.shape == TextureShape::kCube && count == 6;
  const uint32_t columns = is_cross           ? 4
                           : options.as_sheet ? static_cast<uint32_t>(std::ceil(std::sqrt(count)))
                                              : 1;
  const uint32_t rows = is_cross ? 3 : (count + columns - 1) / columns;
  const size_t line = size_t{4} * sides.width;
  ASSIGN_OR_RETURN(const Bytes payload, texture.ReadPayload(0));
  std::string sheet(line * columns * rows * sides.height, '\0');
  for (uint32_t i = 0; i < count; ++i) {
    const Mip place =
        layout.LayerOf(options.mip, std::min<size_t>(options.layer.value_or(i), layers - 1));
    ASSIGN_OR_RETURN(std::string texels, ToRgba8(payload.view().substr(place.offset, place.size),
                                                 sides, layout, options.exposure));
    KeepChannels(options.channels, texels);
    const size_t cell = is_cross ? kCross[i] : i;
    for (size_t y = 0; y < sides.height; ++y)
      texels.copy(&sheet[((cell / columns * sides.height + y) * columns + cell % columns) * line],
                  line, y * line);
  }
  return WritePng({sides.width * columns, sides.height * rows, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
                  sheet);
}

}  // namespace content
