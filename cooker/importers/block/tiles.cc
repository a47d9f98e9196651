#include "cooker/importers/block/tiles.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace content {
namespace {

// Enough to fill the lanes of a search's rarer steps, and few enough to stay in the cache.
constexpr size_t kTilesInRun = 512;

void ReadTile(ImageView image, size_t left, size_t top, auto& tile) {
  constexpr size_t kSize = sizeof tile[0];
  for (size_t y = 0; y < 4; ++y) {
    const uint8_t* row =
        image.texels + std::min<size_t>(top + y, image.height - 1) * image.width * kSize;
    if (left + 4 <= image.width) {
      std::memcpy(&tile[4 * y], row + left * kSize, 4 * kSize);
      continue;
    }
    for (size_t x = 0; x < 4; ++x)
      std::memcpy(&tile[4 * y + x], row + std::min<size_t>(left + x, image.width - 1) * kSize,
                  kSize);
  }
}

template <class AnyTile>
std::string EncodeRuns(ImageView image, size_t block_size, const ThreadShare& threads,
                       const auto& encode) {
  const size_t across = (image.width + 3) / 4;
  const size_t count = across * ((image.height + 3) / 4);
  std::string blocks(count * block_size, '\0');
  auto* const target = reinterpret_cast<uint8_t*>(blocks.data());
  std::atomic<size_t> next = 0;
  threads.Run(count / kTilesInRun, [&](size_t /*thread*/) {
    std::vector<AnyTile> tiles;
    for (size_t first = 0; (first = next.fetch_add(kTilesInRun)) < count;) {
      tiles.resize(std::min(kTilesInRun, count - first));
      for (size_t i = 0; i < tiles.size(); ++i)
        ReadTile(image, (first + i) % across * 4, (first + i) / across * 4, tiles[i]);
      encode(tiles, target + first * block_size);
    }
  });
  return blocks;
}

}  // namespace

std::string EncodeTiles(ImageView image, size_t block_size, const ThreadShare& threads,
                        const TileEncoder& encode) {
  return EncodeRuns<Tile>(image, block_size, threads, encode);
}

std::string EncodeHdrTiles(ImageView image, size_t block_size, const ThreadShare& threads,
                           const HdrTileEncoder& encode) {
  return EncodeRuns<HdrTile>(image, block_size, threads, encode);
}

}  // namespace content
