#include "cooker/importers/image/webp.h"

#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

constexpr char kFormat[] = "WebP";

absl::Status ToStatus(VP8StatusCode code) {
  if (code == VP8_STATUS_OK) return absl::OkStatus();
  if (code == VP8_STATUS_OUT_OF_MEMORY)
    return absl::ResourceExhaustedError("out of memory for the WebP");
  if (code == VP8_STATUS_NOT_ENOUGH_DATA) return CutOffImage(kFormat);
  return DamagedImage(kFormat, "its coded data makes no sense");
}

}  // namespace

absl::StatusOr<SourceImage> DecodeWebp(std::string_view bytes) {
  if (bytes.size() < 12 || !Fits(8, LoadAt<uint32_t>(bytes, 4), bytes.size()))
    return CutOffImage(kFormat);
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  WebPDecoderConfig config;
  CHECK(WebPInitDecoderConfig(&config));
  RETURN_IF_ERROR(ToStatus(WebPGetFeatures(data, bytes.size(), &config.input)));
  if (config.input.has_animation != 0)
    return UnsupportedImage(kFormat, "is animated", "as one frame");
  RETURN_IF_ERROR(CheckImageSides(config.input.width, config.input.height));

  // A few bytes can be a valid image of any size, so the file's length proves nothing. The
  // library's own buffer takes up memory only as rows are decoded into it.
  config.output.colorspace = MODE_RGBA;
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  RETURN_IF_ERROR(ToStatus(WebPDecode(data, bytes.size(), &config)));
  SourceImage image = SourceImage::Blank(output->width, output->height);
  std::memcpy(image.Texel(0), output->u.RGBA.rgba, image.texels.size());
  return image;
}

std::string WebpLibraryVersion() { return Cat("libwebp ", absl::Hex(WebPGetDecoderVersion())); }

}  // namespace content
