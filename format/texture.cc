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

const char* BrokenRule(const Texture& texture) {
  const uint32_t side = std::max(texture.width, texture.height);
  if (texture.references.rows.size() != 1 ||
      !NamesRow(texture.references, 0, ResourceKind::kTexture))
    return "does not use exactly one texture row";
  if (texture.width == 0 || texture.height == 0 || side > kMaxTextureSide)
    return "has a side outside 1 to 16384";
  if (TextureFormatName(texture.format).empty() || texture.usage > TextureUsage::kLinear)
    return "has an unknown format or usage";
  if (texture.mips.empty() != IsWholeFile(texture.format) ||
      std::cmp_greater(texture.mips.size(), std::bit_width(side)))
    return "has a mip count that its size and format do not allow";
  for (size_t level = 0; level < texture.mips.size(); ++level) {
    const Mip& mip = texture.mips[level];
    if (mip.width != SideAt(texture.width, level) || mip.height != SideAt(texture.height, level) ||
        mip.size != MipSize(texture.format, mip.width, mip.height))
      return "has a mip of the wrong size";
  }
  return nullptr;
}

}  // namespace

std::string_view UsageName(TextureUsage usage) {
  constexpr std::string_view kNames[] = {"color", "normal", "linear"};
  return kNames[static_cast<size_t>(usage)];
}

Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage) {
  Texture texture{.references = {.rows = {{ResourceKind::kTexture, row_index}}},
                  .width = row.width,
                  .height = row.height,
                  .format = row.format,
                  .usage = usage};
  if (IsWholeFile(row.format)) return texture;
  texture.mips.resize(row.mips);
  uint32_t end = 0;
  for (size_t level = row.mips; level-- > 0;) {
    Mip& mip = texture.mips[level];
    mip = {SideAt(row.width, level), SideAt(row.height, level)};
    mip.offset = static_cast<uint32_t>(AlignUp(end, kMipAlignment));
    mip.size = static_cast<uint32_t>(MipSize(row.format, mip.width, mip.height));
    end = mip.offset + mip.size;
  }
  return texture;
}

std::string EncodeTexture(const Texture& texture) {
  return EncodeFramed(AssetType::kTexture, texture);
}

absl::StatusOr<Texture> DecodeTexture(std::string_view bytes) {
  ASSIGN_OR_RETURN(Texture texture, DecodeFramed<Texture>(AssetType::kTexture, bytes));
  if (const char* rule = BrokenRule(texture))
    return ContentError("texture-fields", Cat("the texture ", rule));
  return texture;
}

absl::Status CheckTextureRow(const Texture& texture, const ResourceRow& row) {
  if (row.width != texture.width || row.height != texture.height || row.format != texture.format ||
      (!texture.mips.empty() && row.mips != texture.mips.size())) {
    return ContentError("row-mismatch",
                        "the texture and its row differ in size, format or mip count");
  }
  for (const Mip& mip : texture.mips) {
    if (!Fits(mip.offset, mip.size, row.size))
      return ContentError("row-mismatch", "a mip lies outside its row's payload");
  }
  return absl::OkStatus();
}

}  // namespace content
