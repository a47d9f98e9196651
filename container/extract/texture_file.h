#ifndef CONTENT_CONTAINER_EXTRACT_TEXTURE_FILE_H_
#define CONTENT_CONTAINER_EXTRACT_TEXTURE_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "container/extract/checked_asset.h"
#include "format/texture.h"

namespace content {

// The kinds of file that a texture can become, in lower case with the dot. The first is the one
// that a glTF embeds.
std::vector<std::string> ExtensionsFor(TextureFormat format);

// Takes one of those. A DDS or KTX2 holds every mip as cooked, and an ASTC file the largest. A PNG
// holds that with its layers one below another, and HDR values clipped to 1, as sRGB if they are
// colour. A whole file comes out as it went in.
absl::StatusOr<Bytes> WriteTextureFile(const CheckedAsset<Texture>& texture,
                                       std::string_view extension);

struct PictureOptions {
  size_t mip = 0;
  // "rgb" for an opaque picture, one letter of "rgba" for that channel in grey, or anything else
  // for all four.
  std::string channels;
  std::optional<size_t> layer;  // By default all, one below another.
  bool as_sheet = false;        // They are side by side instead, and a cube's faces are a cross.
  double exposure = 1;          // Multiplies HDR colours.
};

absl::StatusOr<Bytes> WriteMipPng(const CheckedAsset<Texture>& texture,
                                  const PictureOptions& options);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_TEXTURE_FILE_H_
