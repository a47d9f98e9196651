// Cuts an image into the 4 by 4 tiles of the BC formats, and shares them among threads.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_TILES_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_TILES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "cooker/contract/thread_share.h"

namespace content {

// RGBA8, or RGBA16F for an HDR encoder. Top row first, with no padding.
struct ImageView {
  const uint8_t* texels = nullptr;
  uint32_t width = 0;
  uint32_t height = 0;
};

// Sixteen texels in reading order, each with red in its low byte and alpha in its high one.
using Tile = std::array<uint32_t, 16>;

using HdrTile = std::array<uint64_t, 16>;

// Writes a block for each tile. It is called from several threads at once.
using TileEncoder = std::function<void(std::span<const Tile> tiles, uint8_t* blocks)>;
using HdrTileEncoder = std::function<void(std::span<const HdrTile> tiles, uint8_t* blocks)>;

// A tile that crosses the image's edge repeats the last row or column.
std::string EncodeTiles(ImageView image, size_t block_size, const ThreadShare& threads,
                        const TileEncoder& encode);
std::string EncodeHdrTiles(ImageView image, size_t block_size, const ThreadShare& threads,
                           const HdrTileEncoder& encode);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_TILES_H_
