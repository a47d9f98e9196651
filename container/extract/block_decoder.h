#ifndef CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_
#define CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "format/resource_table.h"

namespace content {

// Whether DecodeBlocks gives RGBA16F for it.
inline bool IsPackedHdr(TextureFormat format) {
  return format == TextureFormat::kBc6h || format == TextureFormat::kRgb9e5;
}

// One layer in a BC or ASTC format, or RGB9E5, as RGBA8 or RGBA16F. BC4 comes out grey, and BC5
// with the Z of a unit normal. Requires MipSize bytes, and is safe whatever they hold.
absl::StatusOr<std::string> DecodeBlocks(TextureFormat format, std::string_view blocks,
                                         uint32_t width, uint32_t height);

// The same for ASTC of any footprint that there is.
absl::StatusOr<std::string> DecodeAstc(uint32_t block_width, uint32_t block_height, bool is_srgb,
                                       std::string_view blocks, uint32_t width, uint32_t height);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_
