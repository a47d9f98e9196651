#include "cooker/importers/image/png.h"

#include <spng.h>

#include <memory>

#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/image_faults.h"
#include "cooker/importers/image/plain_png.h"

namespace content {
namespace {

// Deflate cannot shrink data by more than this.
constexpr uint64_t kMaxDeflateRatio = 1032;

absl::Status ToStatus(int error) {
  if (error == SPNG_OK) return absl::OkStatus();
  if (error == SPNG_IO_EOF) return CutOffImage("PNG");
  if (error == SPNG_EMEM) return absl::ResourceExhaustedError("out of memory for the PNG");
  return DamagedImage("PNG", spng_strerror(error));
}

}  // namespace

absl::StatusOr<SourceImage> DecodePng(std::string_view bytes, bool keep_bits) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
  if (context == nullptr) return ToStatus(SPNG_EMEM);
  RETURN_IF_ERROR(ToStatus(spng_set_png_buffer(context.get(), bytes.data(), bytes.size())));
  spng_ihdr header{};
  RETURN_IF_ERROR(ToStatus(spng_get_ihdr(context.get(), &header)));
  RETURN_IF_ERROR(CheckImageSides(header.width, header.height));
  if (uint64_t{header.width} * header.height * header.bit_depth / 8 >
      bytes.size() * kMaxDeflateRatio) {
    return ToStatus(SPNG_IO_EOF);
  }
  const bool has_alpha = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  if (header.bit_depth == 8 && header.interlace_method == SPNG_INTERLACE_NONE &&
      (has_alpha || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR)) {
    if (auto plain = DecodePlainPng(bytes, header.width, header.height, has_alpha))
      return *std::move(plain);
  }
  SourceImage image =
      SourceImage::Blank(header.width, header.height, false, keep_bits && header.bit_depth == 16);
  image.lost_bits = header.bit_depth == 16 && !keep_bits;
  RETURN_IF_ERROR(
      ToStatus(spng_decode_image(context.get(), image.texels.data(), image.texels.size(),
                                 image.deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS)));
  return image;
}

std::string PngLibraryVersion() { return Cat("spng ", spng_version_string()); }

}  // namespace content
