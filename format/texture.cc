#include "format/texture.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/status.h"
#include "format/framed.h"

namespace content {
namespace {

constexpr uint32_t kMipAlignment = 16;

uint32_t SideAt(uint32_t side, size_t level) { return std::max(side >> level, 1U); }
bool IsWholeFile(TextureFormat format) { return MipSize(format, 1, 1) == 0; }

// Version 257, which is written only for what 256 cannot hold.
struct ShapedTexture : Texture {
  void Description(auto& f) {
    f(width, height, format, usage, shape, filter, is_premultiplied, is_prefiltered, layers);
  }
  void Body(auto& f) { f(mips, irradiance); }
};

bool HasSoundShape(const Texture& texture) {
  constexpr size_t kHarmonics = 27;
  const bool is_cube = texture.shape == TextureShape::kCube;
  if (texture.shape > TextureShape::kVolume || texture.filter > TextureFilter::kNearest ||
      (!texture.irradiance.empty() && texture.irradiance.size() != kHarmonics))
    return false;
  if (texture.shape == TextureShape::kFlat) return texture.layers == 1;
  return !texture.mips.empty() && (is_cube ? texture.layers == 6 && texture.width == texture.height
                                           : texture.layers > 0 && texture.layers <= UINT16_MAX);
}

const char* BrokenRule(const Texture& texture) {
  const uint32_t side = std::max(texture.width, texture.height);
  if (texture.references.rows.size() != 1 ||
      !NamesRow(texture.references, 0, ResourceKind::kTexture))
    return "does not use exactly one texture row";
  if (texture.width == 0 || texture.height == 0 || side > kMaxTextureSide)
    return "has a side outside 1 to 16384";
  if (TextureFormatName(texture.format).empty() || texture.usage > TextureUsage::kLinear)
    return "has an unknown format or usage";
  if (!HasSoundShape(texture))
    return "has an unknown shape or filter, or layers that do not suit it";
  if (texture.mips.empty() != IsWholeFile(texture.format) ||
      std::cmp_greater(texture.mips.size(), std::bit_width(side)))
    return "has a mip count that its size and format do not allow";
  for (size_t level = 0; level < texture.mips.size(); ++level) {
    const Mip& mip = texture.mips[level];
    if (mip.width != SideAt(texture.width, level) || mip.height != SideAt(texture.height, level) ||
        mip.size != MipSize(texture.format, mip.width, mip.height) * texture.LayersAt(level))
      return "has a mip of the wrong size";
  }
  return nullptr;
}

}  // namespace

std::string_view UsageName(TextureUsage usage) {
  constexpr std::string_view kNames[] = {"color", "normal", "linear"};
  return kNames[static_cast<size_t>(usage)];
}

std::string_view ShapeName(TextureShape shape) {
  constexpr std::string_view kNames[] = {"2d", "array", "cube", "volume"};
  return kNames[static_cast<size_t>(shape)];
}

uint32_t Texture::LayersAt(size_t level) const {
  return shape == TextureShape::kVolume ? SideAt(layers, level) : layers;
}

Mip Texture::LayerOf(size_t level, size_t layer) const {
  Mip part = mips[level];
  part.size /= LayersAt(level);
  part.offset += static_cast<uint32_t>(layer) * part.size;
  return part;
}

Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage) {
  return DescribeTexture(row, row_index, usage,
                         row.layers > 1 ? TextureShape::kArray : TextureShape::kFlat);
}

Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage,
                        TextureShape shape) {
  Texture texture{.references = {.rows = {{ResourceKind::kTexture, row_index}}},
                  .width = row.width,
                  .height = row.height,
                  .format = row.format,
                  .usage = usage};
  if (IsWholeFile(row.format)) return texture;
  texture.shape = shape;
  if (shape != TextureShape::kFlat) texture.layers = row.layers;
  texture.mips.resize(row.mips);
  uint32_t end = 0;
  for (size_t level = row.mips; level-- > 0;) {
    Mip& mip = texture.mips[level];
    mip = {SideAt(row.width, level), SideAt(row.height, level)};
    mip.offset = static_cast<uint32_t>(AlignUp(end, kMipAlignment));
    mip.size =
        static_cast<uint32_t>(MipSize(row.format, mip.width, mip.height) * texture.LayersAt(level));
    end = mip.offset + mip.size;
  }
  return texture;
}

std::string EncodeTexture(const Texture& texture) {
  const bool is_plain = texture.shape == TextureShape::kFlat &&
                        texture.filter == TextureFilter::kLinear && !texture.is_premultiplied &&
                        !texture.is_prefiltered && texture.irradiance.empty();
  return is_plain ? EncodeFramed(AssetType::kTexture, texture)
                  : EncodeFramed(AssetType::kTexture, ShapedTexture{texture}, 1);
}

absl::StatusOr<Texture> DecodeTexture(std::string_view bytes) {
  ASSIGN_OR_RETURN(Texture texture,
                   (DecodeEitherVersion<Texture, ShapedTexture>(AssetType::kTexture, bytes)));
  if (const char* rule = BrokenRule(texture))
    return ContentError("texture-fields", Cat("the texture ", rule));
  return texture;
}

absl::Status CheckTextureRow(const Texture& texture, const ResourceRow& row) {
  if (row.width != texture.width || row.height != texture.height || row.format != texture.format ||
      (!texture.mips.empty() && row.mips != texture.mips.size()) ||
      (texture.shape != TextureShape::kFlat && row.layers != texture.layers)) {
    return ContentError("row-mismatch",
                        "the texture and its row differ in size, format, layers or mip count");
  }
  for (const Mip& mip : texture.mips) {
    if (!Fits(mip.offset, mip.size, row.size))
      return ContentError("row-mismatch", "a mip lies outside its row's payload");
  }
  return absl::OkStatus();
}

}  // namespace content
