#ifndef CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_
#define CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "format/resource_table.h"

namespace content {

// One mip in a BC or ASTC format, as RGBA8. BC4 comes out grey, and BC5 with the Z of a unit
// normal. Requires MipSize bytes, and is safe whatever they hold.
absl::StatusOr<std::string> DecodeBlocks(TextureFormat format, std::string_view blocks,
                                         uint32_t width, uint32_t height);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_BLOCK_DECODER_H_
