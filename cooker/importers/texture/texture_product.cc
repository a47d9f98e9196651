#include "cooker/importers/texture/texture_product.h"

#include <algorithm>
#include <utility>

#include "base/archive.h"
#include "base/text.h"
#include "cooker/importers/texture/alpha_coverage.h"
#include "cooker/importers/texture/alpha_edges.h"
#include "cooker/importers/texture/mip_filter.h"
#include "cooker/importers/texture/normal_maps.h"
#include "cooker/importers/texture/prefilter.h"
#include "cooker/importers/texture/texture_encoding.h"

namespace content {
namespace {

Averaging AveragingOf(const SourceImage& image, const TextureSettings& settings) {
  if (settings.usage == TextureUsage::kNormal) return Averaging::kNormals;
  if (settings.usage == TextureUsage::kLinear) return Averaging::kPlain;
  return settings.alpha_is_coverage && !image.is_premultiplied ? Averaging::kByCoverage
                                                               : Averaging::kColor;
}

void MendTexels(SourceImage& image, const TextureSettings& settings, bool has_coverage) {
  if (settings.usage == TextureUsage::kNormal) {
    RebuildZ(image);
    if (settings.flip_green) FlipGreen(image);
  }
  if (has_coverage && settings.bleed && !settings.premultiply && !image.is_premultiplied)
    Bleed(image);
}

SourceImage Fitted(SourceImage image, TextureFormat format, const TextureSettings& settings) {
  const Averaging averaging = AveragingOf(image, settings);
  const uint32_t most = std::max(settings.max_size, 1U);
  while (std::max(image.width, image.height) > most) image = Halved(image, averaging);
  const uint32_t block = BlockSide(format);
  if (!settings.whole_blocks || block > most) return image;
  const auto whole = [&](uint32_t side) {
    return std::min<uint32_t>(AlignUp(side, block), most - most % block);
  };
  const uint32_t width = whole(image.width);
  const uint32_t height = whole(image.height);
  return Stretched(std::move(image), width, height, averaging);
}

// Largest first.
std::vector<SourceImage> MakeMips(SourceImage image, TextureFormat format,
                                  const TextureSettings& settings, const ThreadShare& threads) {
  const uint8_t threshold = settings.alpha_threshold;
  const double coverage = threshold > 0 ? AlphaCoverage(image, threshold) : 0;
  std::vector<SourceImage> mips;
  mips.push_back(Fitted(std::move(image), format, settings));
  while (settings.mips && std::max(mips.back().width, mips.back().height) > 1)
    mips.push_back(Halved(mips.back(), AveragingOf(mips.back(), settings), threads));
  // Only now, so that no mip is made from stretched alpha.
  if (threshold > 0) {
    for (SourceImage& mip : mips) SetAlphaCoverage(mip, threshold, coverage);
  }
  return mips;
}

ResourceRow RowOf(const Texture& texture, size_t mips) {
  return {.kind = ResourceKind::kTexture,
          .width = texture.width,
          .height = texture.height,
          .layers = static_cast<uint16_t>(texture.layers),
          .mips = static_cast<uint16_t>(mips),
          .format = texture.format};
}

// Takes each layer's mips, and gives each mip's layers.
std::vector<std::string> EncodeLayers(std::vector<std::vector<SourceImage>> layers,
                                      const Texture& texture, const TextureSettings& settings,
                                      const ThreadShare& threads, const EarlierResult& earlier,
                                      std::vector<std::string>& findings) {
  const size_t count = layers[0].size();
  std::vector<SourceImage> all;
  for (std::vector<SourceImage>& mips : layers)
    std::move(mips.begin(), mips.end(), std::back_inserter(all));
  for (size_t i = 0; settings.premultiply && i < all.size(); ++i) Premultiply(all[i]);
  const Texture layout = DescribeTexture(RowOf(texture, count), 0, texture.usage, texture.shape);
  const Bands bands(all, layout, RecipeOfBlocks(settings), earlier);
  if (!bands.finding().empty()) findings.push_back(bands.finding());
  std::vector<std::string> encoded =
      EncodeMips(std::move(all), texture.format, settings, threads, bands);
  for (size_t i = count; i < encoded.size(); ++i)
    encoded[i % count] += std::exchange(encoded[i], {});
  encoded.resize(count);
  return encoded;
}

Diagnostics KeepVolumeExact(const SourceImage& slice, TextureSettings& settings) {
  const bool is_large = std::max(slice.width, slice.height) > settings.max_size;
  settings = {.usage = settings.usage,
              .mips = false,
              .alpha_is_coverage = false,
              .keep_16_bits = true,
              .filter = settings.filter};
  if (!is_large) return {};
  return {{Severity::kWarning, "setting-not-applied", "",
           "a volume keeps its size, so max_size has no effect"}};
}

}  // namespace

ImportResult TextureOfMips(Texture texture, std::vector<std::string> mips) {
  const ResourceRow row = RowOf(texture, mips.size());
  Texture layout = DescribeTexture(row, 0, texture.usage, texture.shape);
  texture.references = std::move(layout.references);
  texture.mips = std::move(layout.mips);
  // The largest mip is last in the payload. The others go in front of it, in its own storage.
  std::string payload = std::move(mips[0]);
  payload.insert(0, texture.mips[0].offset, '\0');
  for (size_t level = 1; level < mips.size(); ++level)
    mips[level].copy(&payload[texture.mips[level].offset], texture.mips[level].size);
  ImportResult result;
  result.payloads.push_back(Payload::Of(row, std::move(payload)));
  result.products.push_back({.descriptor = EncodeTexture(texture)});
  return result;
}

ImportResult CookLayers(TextureLayers layers, TextureSettings settings, const ThreadShare& threads,
                        const EarlierResult& earlier) {
  std::vector<SourceImage>& images = layers.images;
  const auto any = [&](const auto& holds) {
    return std::any_of(images.begin(), images.end(), holds);
  };
  Diagnostics diagnostics;
  if (layers.shape == TextureShape::kVolume) diagnostics = KeepVolumeExact(images[0], settings);
  const bool is_color = settings.usage == TextureUsage::kColor;
  const bool may_cover = is_color && settings.alpha_is_coverage;
  const bool has_coverage =
      may_cover && any([](const SourceImage& image) { return !image.IsOpaque(); });
  const bool came_premultiplied =
      any([](const SourceImage& image) { return image.is_premultiplied; });
  Texture texture{.format = ChooseFormat(images, settings),
                  .usage = settings.usage,
                  .shape = layers.shape,
                  .layers = static_cast<uint32_t>(images.size()),
                  .filter = settings.filter,
                  // Readers of the first release know no descriptor that can say so.
                  .is_premultiplied = may_cover && (settings.premultiply ||
                                                    (came_premultiplied && settings.compress_hdr)),
                  .is_prefiltered = layers.prefilter};
  settings.premultiply = has_coverage && (settings.premultiply || came_premultiplied);
  if (texture.format == TextureFormat::kRgba16F && is_color && settings.compress_hdr &&
      settings.compression != Compression::kNone)
    diagnostics.push_back({Severity::kNote, "setting-not-applied", "",
                           "it has alpha or negative values, so compress_hdr has no effect"});

  std::vector<std::string> findings;
  if (has_coverage) findings.emplace_back(kHasAlphaFinding);
  if (!LooksLikeNormals(images[0])) findings.emplace_back(kNoNormalsFinding);
  for (SourceImage& image : images) {
    if (texture.format != TextureFormat::kR16 && texture.format != TextureFormat::kRgba16)
      image.Narrow();
    MendTexels(image, settings, has_coverage);
  }
  if (any([](const SourceImage& image) { return image.lost_bits; }))
    findings.emplace_back(kLostBitsFinding);

  std::vector<std::vector<SourceImage>> mips;
  if (layers.prefilter) {
    for (SourceImage& face : images) face = Fitted(std::move(face), texture.format, settings);
    PrefilteredSky sky = Prefilter(std::move(images), is_color, threads);
    mips = std::move(sky.faces);
    texture.irradiance = std::move(sky.irradiance);
  } else {
    for (SourceImage& image : images)
      mips.push_back(MakeMips(std::move(image), texture.format, settings, threads));
  }
  texture.width = mips[0][0].width;
  texture.height = mips[0][0].height;
  ImportResult result = TextureOfMips(
      texture, EncodeLayers(std::move(mips), texture, settings, threads, earlier, findings));
  result.diagnostics = std::move(diagnostics);
  result.findings = std::move(findings);
  return result;
}

ImportResult CookTexture(SourceImage image, const TextureSettings& settings,
                         const ThreadShare& threads, const EarlierResult& earlier) {
  TextureLayers flat;
  flat.images.push_back(std::move(image));
  return CookLayers(std::move(flat), settings, threads, earlier);
}

}  // namespace content
