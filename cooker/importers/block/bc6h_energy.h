// The search weighs errors as the eye does. Beside a sun that can be a tenth of a sky's light,
// which would change how bright a whole scene is.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_ENERGY_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_ENERGY_H_

#include <cstdint>

#include "cooker/importers/block/tiles.h"

namespace content {

// The sum of its red, green and blue.
double EnergyOf(ImageView image);

// Replaces the block if it misses the tile's energy by enough to matter in an image with that much.
void KeepEnergy(const HdrTile& tile, double of_image, uint8_t* block);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_ENERGY_H_
