#include "cooker/importers/texture/source_image.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "format/resource_table.h"

namespace content {

SourceImage SourceImage::Blank(uint32_t width, uint32_t height) {
  SourceImage image{width, height};
  const size_t count = size_t{width} * height;
  // Mips add a third, and at most a row or column more once the other side is down to one.
  image.texels.reserve((count + count / 3 + width + height) * kTexelSize);
  image.texels.resize(count * kTexelSize);
  return image;
}

absl::Status CheckImageSides(uint32_t width, uint32_t height) {
  if (width <= kMaxTextureSide && height <= kMaxTextureSide) return absl::OkStatus();
  return ContentError("limit-exceeded",
                      Cat("the image is ", width, " by ", height, ", past the limit of ",
                          kMaxTextureSide, " on a side; save it smaller"));
}

}  // namespace content
