// One texture from several images.

#ifndef CONTENT_COOKER_IMPORTERS_COMPOSITE_COMPOSITE_TEXTURE_H_
#define CONTENT_COOKER_IMPORTERS_COMPOSITE_COMPOSITE_TEXTURE_H_

#include <array>
#include <optional>
#include <vector>

#include "cooker/importers/composite/named_image.h"

namespace content {

inline constexpr uint32_t kMaxCubeSide = 4096;
inline constexpr size_t kMaxLayers = 2048;

struct ChannelRecipe {
  std::optional<uint32_t> image;  // A position in the recipe's. With none it is `constant`.
  // With none, the one of the same name; but red for the alpha of an opaque image.
  std::optional<uint8_t> channel;
  bool invert = false;
  float constant = 0;

  void Fields(auto& f) { f(image, channel, invert, constant); }
};

struct TextureRecipe {
  enum class Layout : uint8_t { kChannels, kPanorama, kFaces, kArray, kStrip };

  Layout layout = Layout::kChannels;
  std::vector<NamedImage> images;
  std::array<ChannelRecipe, 4> channels = {{{}, {}, {}, {.constant = 1}}};
  uint32_t side = 0;  // Of a cube. With 0 it follows from the images.
  bool prefilter = false;

  void Fields(auto& f) { f(layout, images, channels, side, prefilter); }
};

// Safe on any recipe.
absl::StatusOr<ImportResult> ImportComposite(const ImportRequest& request,
                                             const TextureRecipe& recipe,
                                             const TextureSettings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_COMPOSITE_COMPOSITE_TEXTURE_H_
