// Sprites, packed into pages.

#ifndef CONTENT_COOKER_IMPORTERS_COMPOSITE_ATLAS_H_
#define CONTENT_COOKER_IMPORTERS_COMPOSITE_ATLAS_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cooker/importers/composite/named_image.h"

namespace content {

inline constexpr size_t kMaxSprites = 20'000;
inline constexpr uint32_t kMaxSpritePadding = 64;

struct SpriteRecipe {
  std::string name;
  NamedImage image;
  std::array<float, 2> pivot = {0.5F, 0.5F};

  void Fields(auto& f) { f(name, image, pivot); }
};

struct AtlasRecipe {
  std::vector<SpriteRecipe> sprites;  // In the order of their names.
  uint32_t page_size = 2048;
  uint32_t padding = 2;  // Between two sprites.
  bool trim = true;
  std::optional<bool> align;  // Sprites share no blocks. By default, unless that wastes much.

  void Fields(auto& f) { f(sprites, page_size, padding, trim, align); }
};

// The products are the atlas and then its pages, which are never resized. Safe on any recipe.
absl::StatusOr<ImportResult> ImportAtlas(const ImportRequest& request, const AtlasRecipe& recipe,
                                         const TextureSettings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_COMPOSITE_ATLAS_H_
