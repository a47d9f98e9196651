#include "cooker/importers/block/bc6h.h"

#include <vector>

#include "cooker/importers/block/bc6h_energy.h"

namespace content {

std::string EncodeBc6h(ImageView image, Quality quality, const ThreadShare& threads,
                       const EncoderPath& path) {
  const double energy = EnergyOf(image);
  return EncodeHdrTiles(
      image, kBc6hBlockSize, threads, [&](std::span<const HdrTile> tiles, uint8_t* bytes) {
        std::vector<Bc6hBlock> blocks(tiles.size());
        path.bc6h(tiles.data(), tiles.size(), quality == Quality::kFast ? 1 : 2, blocks.data());
        for (size_t i = 0; i < blocks.size(); ++i) {
          PackBc6hBlock(blocks[i], bytes + i * kBc6hBlockSize);
          KeepEnergy(tiles[i], energy, bytes + i * kBc6hBlockSize);
        }
      });
}

}  // namespace content
