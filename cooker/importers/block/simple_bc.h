// BC1, BC3, BC4 and BC5, through stb_dxt.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_SIMPLE_BC_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_SIMPLE_BC_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "cooker/importers/block/tiles.h"

namespace content {

// A texel whose alpha is below the threshold becomes transparent black, and any other opaque.
std::string EncodeBc1(ImageView image, uint8_t alpha_threshold, const ThreadShare& threads);

std::string EncodeBc3(ImageView image, const ThreadShare& threads);

// Keeps red.
std::string EncodeBc4(ImageView image, const ThreadShare& threads);

// Keeps the X and Y of normals, at unit length so that Z follows from them.
std::string EncodeBc5(ImageView image, const ThreadShare& threads);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_SIMPLE_BC_H_
