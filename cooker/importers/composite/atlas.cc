#include "cooker/importers/composite/atlas.h"

#include <algorithm>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/composite/rectangle_packer.h"
#include "cooker/importers/texture/alpha_edges.h"
#include "cooker/importers/texture/texture_product.h"
#include "format/sprites.h"

namespace content {
namespace {

// One with nothing to see keeps one texel.
void Trim(const SourceImage& image, Sprite& sprite) {
  uint32_t left = image.width;
  uint32_t top = image.height;
  uint32_t right = 0;
  uint32_t bottom = 0;
  for (uint32_t y = 0; y < image.height; ++y) {
    for (uint32_t x = 0; x < image.width; ++x) {
      if (image.Sample(size_t{y} * image.width + x, 3) == 0) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x);
      bottom = y;
    }
  }
  sprite.left = std::min(left, right);
  sprite.top = std::min(top, bottom);
  sprite.width = right - sprite.left + 1;
  sprite.height = bottom - sprite.top + 1;
}

// The sprite with its share of the padding, in whole blocks. That goes on as its image does, or
// else repeats the edge.
SourceImage CellOf(const SourceImage& image, const Sprite& sprite, uint32_t padding,
                   uint32_t block) {
  SourceImage cell = image.BlankOfSize(AlignUp(sprite.width + padding, block),
                                       AlignUp(sprite.height + padding, block));
  const auto within = [&](size_t at, uint32_t start, uint32_t side) {
    return std::clamp<size_t>(at + start, padding / 2, side - 1 + padding / 2) - padding / 2;
  };
  for (size_t i = 0; i < cell.count(); ++i)
    std::copy_n(image.Texel(within(i / cell.width, sprite.top, image.height) * image.width +
                            within(i % cell.width, sprite.left, image.width)),
                kTexelSize, cell.Texel(i));
  return cell;
}

class AtlasBuilder {
 public:
  AtlasBuilder(const AtlasRecipe& recipe, const TextureSettings& settings)
      : recipe_(recipe),
        settings_(settings),
        block_(settings.compression == Compression::kAstc ? settings.astc_block : 4),
        side_(std::min(recipe.page_size, settings.max_size) / block_ * block_) {}

  absl::Status Add(const SpriteRecipe& entry, SourceImage image) {
    if (image.hdr)
      return ContentError(
          "unsupported-image",
          Cat(entry.image.label, " is HDR, which a sprite cannot be; save it as PNG"));
    image.Narrow();
    if (std::exchange(image.lost_bits, false)) narrowed_.push_back(entry.image.label);
    is_premultiplied_ |= image.is_premultiplied;
    Sprite sprite{.name = entry.name,
                  .width = image.width,
                  .height = image.height,
                  .original_width = image.width,
                  .original_height = image.height,
                  .pivot = entry.pivot};
    if (recipe_.trim) Trim(image, sprite);
    if (std::max(sprite.width, sprite.height) + recipe_.padding > side_)
      return ContentError("limit-exceeded",
                          Cat(entry.image.label, " is ", sprite.width, " by ", sprite.height,
                              ", which with its padding does not fit a page of ", side_,
                              "; raise page_size or max_size, or leave it out"));
    if (settings_.usage == TextureUsage::kColor && settings_.alpha_is_coverage && settings_.bleed &&
        !image.is_premultiplied)
      Bleed(image);
    const SourceImage& cell = cells_.emplace_back(CellOf(image, sprite, recipe_.padding, block_));
    atlas_.sprites.push_back(std::move(sprite));
    return CheckTexelCount(texels_ += cell.count());
  }

  ImportResult Finish(const ThreadShare& threads) && {
    ImportResult result;
    Arrange(result.diagnostics);
    if (!narrowed_.empty())
      result.diagnostics.push_back(
          {Severity::kNote, "bits-lost", "",
           Cat("a sprite has 8 bits a channel; save these with no more: ", SomeOf(narrowed_))});
    std::vector<std::vector<size_t>> pages;
    for (size_t i = 0; i < places_.size(); ++i) {
      const PackedRectangle& place = places_[i];
      pages.resize(std::max<size_t>(pages.size(), place.page + 1));
      pages[place.page].push_back(i);
      atlas_.sprites[i].page = place.page;
      atlas_.sprites[i].x = place.x + recipe_.padding / 2;
      atlas_.sprites[i].y = place.y + recipe_.padding / 2;
    }
    // A page must not bleed one sprite into the padding of the next.
    TextureSettings settings = settings_;
    settings.bleed = false;
    settings.premultiply |= is_premultiplied_;
    result.products.emplace_back();
    for (uint32_t page = 0; page < pages.size(); ++page) {
      ImportResult cooked = CookTexture(Paint(pages[page]), settings, threads);
      Texture texture = *DecodeTexture(cooked.products[0].descriptor);
      texture.references.rows[0].index = page;
      result.products.push_back({{Cat("Page", page, ".tex")}, EncodeTexture(texture)});
      result.payloads.push_back(std::move(cooked.payloads[0]));
      atlas_.references.handles.push_back(
          {Symbol{Symbol::Kind::kProduct, page + 1}.ToKey(), AssetType::kTexture});
    }
    result.products[0].descriptor = EncodeSpriteAtlas(atlas_);
    return result;
  }

 private:
  // Gives the share that sprites cover of all pages but the last.
  double Pack(uint32_t block) {
    places_.clear();
    for (const Sprite& sprite : atlas_.sprites)
      places_.push_back({static_cast<uint32_t>(AlignUp(sprite.width + recipe_.padding, block)),
                         static_cast<uint32_t>(AlignUp(sprite.height + recipe_.padding, block))});
    PackRectangles(places_, side_);
    std::vector<double> covered;
    for (size_t i = 0; i < places_.size(); ++i) {
      covered.resize(std::max<size_t>(covered.size(), places_[i].page + 1));
      covered[places_[i].page] +=
          static_cast<double>(atlas_.sprites[i].width) * atlas_.sprites[i].height / side_ / side_;
    }
    return covered.size() < 2 ? 1 : *std::min_element(covered.begin(), covered.end() - 1);
  }

  // A block that several sprites share cannot hold all their colours.
  void Arrange(Diagnostics& notes) {
    constexpr double kWellFilled = 0.85;
    const bool aligns = recipe_.align.value_or(settings_.compression != Compression::kNone);
    if (Pack(aligns ? block_ : 1) >= kWellFilled || !aligns || recipe_.align) return;
    std::vector<PackedRectangle> aligned = places_;
    if (Pack(1) < kWellFilled) return places_.swap(aligned);
    notes.push_back({Severity::kNote, "shared-blocks", "",
                     "sprites share blocks, to fill the pages, which may tint their corners; set "
                     "align to true, or to false to accept that"});
  }

  // It is as large as they need, in whole blocks.
  SourceImage Paint(const std::vector<size_t>& sprites) {
    uint32_t width = 0;
    uint32_t height = 0;
    for (const size_t i : sprites) {
      width = std::max(width, places_[i].x + places_[i].width);
      height = std::max(height, places_[i].y + places_[i].height);
    }
    SourceImage page = SourceImage::Blank(AlignUp(width, block_), AlignUp(height, block_));
    page.is_premultiplied = is_premultiplied_;
    for (const size_t i : sprites) {
      SourceImage cell = std::move(cells_[i]);
      if (is_premultiplied_) Premultiply(cell);
      for (size_t y = 0; y < places_[i].height; ++y)
        std::copy_n(cell.Texel(y * cell.width), places_[i].width * kTexelSize,
                    page.Texel((places_[i].y + y) * page.width + places_[i].x));
    }
    return page;
  }

  const AtlasRecipe& recipe_;
  const TextureSettings& settings_;
  const uint32_t block_;
  const uint32_t side_;
  SpriteAtlas atlas_;
  // One for each of its sprites.
  std::vector<SourceImage> cells_;
  std::vector<PackedRectangle> places_;
  uint64_t texels_ = 0;
  bool is_premultiplied_ = false;  // One of them came so, and then all become so.
  std::vector<std::string> narrowed_;
};

}  // namespace

absl::StatusOr<ImportResult> ImportAtlas(const ImportRequest& request, const AtlasRecipe& recipe,
                                         const TextureSettings& settings) {
  if (recipe.sprites.size() > kMaxSprites || recipe.padding > kMaxSpritePadding)
    return GarbledRecipe();
  AtlasBuilder builder(recipe, settings);
  for (const SpriteRecipe& sprite : recipe.sprites) {
    ASSIGN_OR_RETURN(SourceImage image, ReadNamedImage(request, sprite.image, /*keep_bits=*/false));
    RETURN_IF_ERROR(builder.Add(sprite, std::move(image)));
  }
  return std::move(builder).Finish(request.threads);
}

}  // namespace content
