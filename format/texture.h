// A texture's descriptor. It uses one texture row, whose payload holds every mip.

#ifndef CONTENT_FORMAT_TEXTURE_H_
#define CONTENT_FORMAT_TEXTURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

// In order of precedence: an image with several uses is named for the first.
enum class TextureUsage : uint8_t { kColor, kNormal, kLinear };

std::string_view UsageName(TextureUsage usage);

// A cube's layers are its faces: +X, -X, +Y, -Y, +Z, -Z. A volume's are its slices.
enum class TextureShape : uint8_t { kFlat, kArray, kCube, kVolume };
enum class TextureFilter : uint8_t { kLinear, kNearest };

std::string_view ShapeName(TextureShape shape);

// Rows of texels, or of whole blocks, run top to bottom, with no padding. So do its layers.
struct Mip {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t offset = 0;  // Within the payload.
  uint32_t size = 0;

  void Fields(auto& f) { f(width, height, offset, size); }
};

struct Texture {
  References references;
  uint32_t width = 0;
  uint32_t height = 0;
  TextureFormat format = TextureFormat::kNone;
  TextureUsage usage = TextureUsage::kColor;
  std::vector<Mip> mips;  // Largest first. Empty for a whole-file format.

  TextureShape shape = TextureShape::kFlat;
  uint32_t layers = 1;
  TextureFilter filter = TextureFilter::kLinear;
  bool is_premultiplied = false;
  bool is_prefiltered = false;    // Mip i of n is for the GGX roughness i / (n - 1).
  std::vector<float> irradiance;  // None, or the RGB of nine spherical harmonics.

  // Only a volume has fewer in its smaller mips.
  uint32_t LayersAt(size_t level) const;
  // The part of a mip that is one layer. Both must exist.
  Mip LayerOf(size_t level, size_t layer) const;

  void Description(auto& f) { f(width, height, format, usage); }
  void Body(auto& f) { f(mips); }
};

// The texture of a row whose mips lie smallest first, each on a multiple of 16 bytes. So the
// payload up to the end of any mip is a whole smaller texture.
Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage);
Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage,
                        TextureShape shape);

std::string EncodeTexture(const Texture& texture);
absl::StatusOr<Texture> DecodeTexture(std::string_view bytes);
absl::Status CheckTextureRow(const Texture& texture, const ResourceRow& row);

}  // namespace content

#endif  // CONTENT_FORMAT_TEXTURE_H_
