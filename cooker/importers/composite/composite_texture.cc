#include "cooker/importers/composite/composite_texture.h"

#include <algorithm>
#include <bit>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/texture/cube_map.h"
#include "cooker/importers/texture/linear_light.h"
#include "cooker/importers/texture/mip_filter.h"
#include "cooker/importers/texture/normal_maps.h"
#include "cooker/importers/texture/prefilter.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {
namespace {

using ImageList = std::vector<SourceImage>;

std::string SizeInWords(const SourceImage& image) { return Cat(image.width, " by ", image.height); }

// With no texels. It has the depth of the deepest.
SourceImage Deepest(const ImageList& images) {
  SourceImage deepest;
  for (const SourceImage& image : images) {
    deepest.width = std::max(deepest.width, image.width);
    deepest.height = std::max(deepest.height, image.height);
    deepest.hdr |= image.hdr;
    deepest.deep = (deepest.deep || image.deep) && !deepest.hdr;
    deepest.lost_bits |= image.lost_bits;
  }
  return deepest;
}

absl::StatusOr<ImageList> PackChannels(ImageList images, const TextureRecipe& recipe,
                                       Diagnostics& notes) {
  const SourceImage deepest = Deepest(images);
  SourceImage packed =
      deepest.BlankOfSize(std::max(deepest.width, 1U), std::max(deepest.height, 1U));
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].count() != packed.count())
      notes.push_back({Severity::kNote, "image-stretched", "",
                       Cat(recipe.images[i].label, " is stretched from ", SizeInWords(images[i]),
                           " to ", SizeInWords(packed))});
    images[i] = Stretched(std::move(images[i]), packed.width, packed.height, Averaging::kPlain);
  }
  std::array<size_t, 4> from{};
  for (size_t c = 0; c < 4; ++c) {
    const ChannelRecipe& channel = recipe.channels[c];
    if (channel.channel > 3 || (channel.image && *channel.image >= images.size()))
      return GarbledRecipe();
    from[c] = channel.channel.value_or(
        c == 3 && channel.image && images[*channel.image].IsOpaque() ? 0 : c);
  }
  for (size_t i = 0; i < packed.count(); ++i) {
    Rgba texel;
    for (size_t c = 0; c < 4; ++c) {
      const ChannelRecipe& channel = recipe.channels[c];
      const float value =
          channel.image ? images[*channel.image].Load(i)[from[c]] : channel.constant;
      texel[c] = channel.invert ? 1 - value : value;
    }
    packed.Store(i, texel);
  }
  const std::optional<uint32_t> red = recipe.channels[0].image;
  packed.is_premultiplied =
      red && images[*red].is_premultiplied && recipe.channels[3].image == red && from[3] == 3;
  images.resize(1);
  images[0] = std::move(packed);
  return images;
}

absl::StatusOr<ImageList> MakeAlike(ImageList images, const TextureRecipe& recipe, bool is_color) {
  const SourceImage deepest = Deepest(images);
  for (size_t i = 0; i < images.size(); ++i) {
    SourceImage& image = images[i];
    if (image.width != images[0].width || image.height != images[0].height)
      return ContentError("invalid-image", Cat(recipe.images[i].label, " is ", SizeInWords(image),
                                               ", and ", recipe.images[0].label, " is ",
                                               SizeInWords(images[0]), "; give them all one size"));
    if (image.hdr == deepest.hdr && image.deep == deepest.deep) continue;
    SourceImage wide = deepest.BlankOfSize(image.width, image.height);
    for (size_t at = 0; at < image.count(); ++at)
      wide.Store(at, LoadLight(image, at, is_color && wide.hdr));
    wide.is_premultiplied = image.is_premultiplied;
    image = std::move(wide);
  }
  return images;
}

absl::StatusOr<ImageList> FacesAsGiven(ImageList faces, const TextureRecipe& recipe,
                                       bool is_color) {
  ASSIGN_OR_RETURN(faces, MakeAlike(std::move(faces), recipe, is_color));
  if (faces[0].width != faces[0].height)
    return ContentError("invalid-image",
                        Cat("the faces are ", SizeInWords(faces[0]), "; a cube's must be square"));
  const Averaging averaging = is_color ? Averaging::kColor : Averaging::kPlain;
  for (size_t i = 0; recipe.side != 0 && i < faces.size(); ++i) {
    while (faces[i].width >= 2 * recipe.side) faces[i] = Halved(faces[i], averaging);
    faces[i] = Stretched(std::move(faces[i]), recipe.side, recipe.side, averaging);
  }
  return faces;
}

ImageList FacesOfSky(const SourceImage& panorama, const TextureRecipe& recipe,
                     const TextureSettings& settings, const ThreadShare& threads) {
  uint32_t side = recipe.side != 0 ? recipe.side : std::bit_ceil(std::max(panorama.width / 4, 8U));
  while (side > std::max(settings.max_size, 1U)) side /= 2;
  return FacesOfPanorama(panorama, side, settings.usage == TextureUsage::kColor, threads);
}

absl::StatusOr<ImageList> SlicesOfStrip(const SourceImage& strip, const TextureRecipe& recipe) {
  const uint32_t side = std::min(strip.width, strip.height);
  const uint32_t length = std::max(strip.width, strip.height);
  if (length % side != 0 || length == side || length / side > kMaxLayers)
    return ContentError("invalid-image", Cat(recipe.images[0].label, " is ", SizeInWords(strip),
                                             "; a strip is one row or column of 2 to ", kMaxLayers,
                                             " squares, such as 256 by 16"));
  ImageList slices(length / side, strip.BlankOfSize(side, side));
  const size_t step = strip.width == length ? side : size_t{side} * side;
  for (size_t z = 0; z < slices.size(); ++z) {
    for (size_t y = 0; y < side; ++y)
      std::copy_n(strip.Texel(z * step + y * strip.width), side * strip.texel_size(),
                  slices[z].Texel(y * side));
  }
  return slices;
}

absl::StatusOr<TextureLayers> Arrange(ImageList images, const TextureRecipe& recipe,
                                      const TextureSettings& settings, const ThreadShare& threads,
                                      Diagnostics& notes) {
  using Layout = TextureRecipe::Layout;
  const bool is_color = settings.usage == TextureUsage::kColor;
  TextureLayers layers;
  if (recipe.layout == Layout::kChannels && images.size() <= 4) {
    ASSIGN_OR_RETURN(layers.images, PackChannels(std::move(images), recipe, notes));
  } else if (recipe.layout == Layout::kArray && !images.empty()) {
    layers.shape = TextureShape::kArray;
    ASSIGN_OR_RETURN(layers.images, MakeAlike(std::move(images), recipe, is_color));
  } else if (recipe.layout == Layout::kStrip && images.size() == 1) {
    layers.shape = TextureShape::kVolume;
    ASSIGN_OR_RETURN(layers.images, SlicesOfStrip(images[0], recipe));
  } else if (recipe.layout == Layout::kPanorama && images.size() == 1) {
    layers = {FacesOfSky(images[0], recipe, settings, threads), TextureShape::kCube,
              recipe.prefilter};
  } else if (recipe.layout == Layout::kFaces && images.size() == kCubeFaces) {
    layers = {{}, TextureShape::kCube, recipe.prefilter};
    ASSIGN_OR_RETURN(layers.images, FacesAsGiven(std::move(images), recipe, is_color));
  } else {
    return GarbledRecipe();
  }
  return layers;
}

}  // namespace

absl::StatusOr<ImportResult> ImportComposite(const ImportRequest& request,
                                             const TextureRecipe& recipe,
                                             const TextureSettings& settings) {
  if (recipe.side > kMaxCubeSide || recipe.images.size() > kMaxLayers) return GarbledRecipe();
  ImageList images;
  uint64_t texels = 0;
  for (const NamedImage& image : recipe.images) {
    ASSIGN_OR_RETURN(
        images.emplace_back(),
        ReadNamedImage(request, image,
                       settings.keep_16_bits || recipe.layout == TextureRecipe::Layout::kStrip));
    if (image.is_directx && settings.usage == TextureUsage::kNormal) FlipGreen(images.back());
    RETURN_IF_ERROR(CheckTexelCount(texels += images.back().count()));
  }
  Diagnostics notes;
  ASSIGN_OR_RETURN(TextureLayers layers,
                   Arrange(std::move(images), recipe, settings, request.threads, notes));
  if (layers.prefilter && layers.images[0].width < 2 * kSmallestPrefiltered)
    return ContentError("invalid-value", Cat("a cube to prefilter needs a side of at least ",
                                             2 * kSmallestPrefiltered));
  ImportResult result = CookLayers(std::move(layers), settings, request.threads, request.earlier);
  result.diagnostics.insert(result.diagnostics.end(), notes.begin(), notes.end());
  return result;
}

}  // namespace content
