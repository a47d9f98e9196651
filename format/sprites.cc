#include "format/sprites.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "format/framed.h"

namespace content {

const Sprite* SpriteAtlas::Find(std::string_view name) const {
  const auto found = std::partition_point(sprites.begin(), sprites.end(),
                                          [&](const Sprite& sprite) { return sprite.name < name; });
  return found != sprites.end() && found->name == name ? &*found : nullptr;
}

std::string EncodeSpriteAtlas(const SpriteAtlas& atlas) {
  return EncodeFramed(AssetType::kSprites, atlas);
}

absl::StatusOr<SpriteAtlas> DecodeSpriteAtlas(std::string_view bytes) {
  ASSIGN_OR_RETURN(SpriteAtlas atlas, DecodeFramed<SpriteAtlas>(AssetType::kSprites, bytes));
  const Sprite* last = nullptr;
  for (const Sprite& sprite : atlas.sprites) {
    if (!IsUtf8(sprite.name) || (last != nullptr && last->name >= sprite.name))
      return ContentError("sprites-fields", "the sprites' names are not UTF-8, or not in order");
    if (!NamesHandle(atlas.references, sprite.page, AssetType::kTexture) ||
        !Fits(sprite.left, sprite.width, sprite.original_width) ||
        !Fits(sprite.top, sprite.height, sprite.original_height))
      return ContentError("sprites-fields", "a sprite has no page, or lies outside its image");
    last = &sprite;
  }
  return atlas;
}

}  // namespace content
