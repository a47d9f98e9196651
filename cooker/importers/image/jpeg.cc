#include "cooker/importers/image/jpeg.h"

#include <jconfig.h>
#include <turbojpeg.h>

#include <memory>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

// Huffman coding spends at least a bit on each block of 8 by 8. Arithmetic coding can spend less,
// so only a large image is held to that.
constexpr uint64_t kMaxTexelsPerByte = 512;
constexpr uint64_t kSmallImageTexels = uint64_t{1} << 22;

// Coded data cannot hold a marker, so the end-of-image marker must follow the last start of a scan.
bool LacksItsEnd(std::string_view bytes) {
  const size_t last_scan = bytes.rfind("\xFF\xDA");
  return last_scan == std::string_view::npos ||
         bytes.find("\xFF\xD9", last_scan) == std::string_view::npos;
}

absl::Status Unreadable(std::string_view bytes, std::string_view reason) {
  if (LacksItsEnd(bytes)) return CutOffImage("JPEG");
  return ContentError("invalid-image", Cat("the JPEG cannot be read (", reason,
                                           "); save it again with 8 bits a channel"));
}

// JPEG files hold inks inverted, as Photoshop writes them: 255 is none.
void InksToRgba(std::string& texels) {
  auto* texel = reinterpret_cast<uint8_t*>(texels.data());
  for (const uint8_t* end = texel + texels.size(); texel != end; texel += kTexelSize) {
    for (int c = 0; c < 3; ++c) texel[c] = (texel[c] * texel[3] + 127) / 255;
    texel[3] = 255;
  }
}

}  // namespace

absl::StatusOr<SourceImage> DecodeJpeg(std::string_view bytes, Diagnostics& warnings) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  if (decoder == nullptr) return absl::ResourceExhaustedError("out of memory for the JPEG");
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int space = 0;
  // This also fails for a subsampling that it has no name for, which decodes well. So the sides
  // tell whether the header was read.
  tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &space);
  if (width <= 0 || height <= 0) return Unreadable(bytes, tjGetErrorStr2(decoder.get()));
  RETURN_IF_ERROR(CheckImageSides(width, height));
  if (static_cast<uint64_t>(width) * height > kSmallImageTexels + bytes.size() * kMaxTexelsPerByte)
    return CutOffImage("JPEG");

  SourceImage image = SourceImage::Blank(width, height);
  const bool has_inks = space == TJCS_CMYK || space == TJCS_YCCK;
  if (tjDecompress2(decoder.get(), data, bytes.size(),
                    reinterpret_cast<uint8_t*>(image.texels.data()), width, 0, height,
                    has_inks ? TJPF_CMYK : TJPF_RGBA,
                    TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) != 0) {
    const bool finished = tjGetErrorCode(decoder.get()) == TJERR_WARNING;
    const std::string reason = tjGetErrorStr2(decoder.get());
    if (reason.starts_with("Insufficient memory")) return absl::ResourceExhaustedError(reason);
    if (reason.starts_with("Premature end")) return CutOffImage("JPEG");
    if (!finished || LacksItsEnd(bytes)) return Unreadable(bytes, reason);
    warnings.push_back({.severity = Severity::kWarning,
                        .code = "damaged-image",
                        .message = Cat("the JPEG is damaged (", reason,
                                       "); check how it looks, and save it again")});
  }
  if (has_inks) InksToRgba(image.texels);
  return image;
}

std::string JpegLibraryVersion() { return Cat("libjpeg-turbo ", LIBJPEG_TURBO_VERSION_NUMBER); }

}  // namespace content
