#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_H_

#include <cstddef>
#include <string>

#include "cooker/importers/block/encoder_path.h"
#include "cooker/importers/block/tiles.h"
#include "cooker/importers/importer.h"

namespace content {

// Raise it whenever the same image would give other blocks.
inline constexpr int kBc7EncoderVersion = 1;

// Minimises the squared error of the four channels alike. An opaque tile stays opaque, and one of a
// single colour is exact.
std::string EncodeBc7(ImageView image, Quality quality, const ThreadShare& threads = 1,
                      const EncoderPath& path = EncoderPaths().back());

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_H_
