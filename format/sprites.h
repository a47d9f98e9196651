// An atlas: many small images, packed into a few textures.

#ifndef CONTENT_FORMAT_SPRITES_H_
#define CONTENT_FORMAT_SPRITES_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

// All but the pivot is in texels, from the top left.
struct Sprite {
  std::string name;
  uint32_t page = 0;  // A position in references.handles.
  // Its rectangle in the page.
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  // Where that rectangle lay in its image, before trimming.
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t original_width = 0;
  uint32_t original_height = 0;
  std::array<float, 2> pivot = {0.5F, 0.5F};  // As shares of the original size.

  void Fields(auto& f) {
    f(name, page, x, y, width, height, left, top, original_width, original_height, pivot);
  }
};

struct SpriteAtlas {
  References references;        // Its handles are the pages.
  std::vector<Sprite> sprites;  // In the byte order of their names.

  // Null if there is none.
  const Sprite* Find(std::string_view name) const;

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(sprites); }
};

std::string EncodeSpriteAtlas(const SpriteAtlas& atlas);
absl::StatusOr<SpriteAtlas> DecodeSpriteAtlas(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_SPRITES_H_
