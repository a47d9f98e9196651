#ifndef CONTENT_CONTAINER_EXTRACT_BC7_DECODER_H_
#define CONTENT_CONTAINER_EXTRACT_BC7_DECODER_H_

#include <array>
#include <cstdint>

namespace content {

// Sixteen RGBA texels in reading order.
using DecodedTile = std::array<std::array<uint8_t, 4>, 16>;

// Takes any 16 bytes. Those of no mode give transparent black, as on a GPU.
DecodedTile DecodeBc7Block(const uint8_t* block);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_BC7_DECODER_H_
