#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_H_

#include <string>

#include "cooker/importers/block/encoder_path.h"
#include "cooker/importers/block/tiles.h"
#include "cooker/importers/importer.h"

namespace content {

// Raise it whenever the same image would give other blocks.
inline constexpr int kBc6hEncoderVersion = 1;

// Takes RGBA16F. Alpha is left out, and what is negative becomes zero. One colour is exact.
std::string EncodeBc6h(ImageView image, Quality quality, const ThreadShare& threads = 1,
                       const EncoderPath& path = EncoderPaths().back());

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_H_
