// DDS and KTX2 files that hold every layer and mip of a texture, as cooked.

#ifndef CONTENT_CONTAINER_EXTRACT_GPU_FILE_WRITERS_H_
#define CONTENT_CONTAINER_EXTRACT_GPU_FILE_WRITERS_H_

#include <string>
#include <string_view>

#include "format/texture.h"

namespace content {

// Neither takes a whole-file format, and DDS has no ASTC.
std::string WriteDds(const Texture& texture, std::string_view payload);
std::string WriteKtx2(const Texture& texture, std::string_view payload);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GPU_FILE_WRITERS_H_
