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

// Rows of texels, or of whole blocks, run top to bottom, with no padding.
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

  void Description(auto& f) { f(width, height, format, usage); }
  void Body(auto& f) { f(mips); }
};

// The texture of a row whose mips lie smallest first, each on a multiple of 16 bytes. So the
// payload up to the end of any mip is a whole smaller texture.
Texture DescribeTexture(const ResourceRow& row, uint32_t row_index, TextureUsage usage);

std::string EncodeTexture(const Texture& texture);
absl::StatusOr<Texture> DecodeTexture(std::string_view bytes);
absl::Status CheckTextureRow(const Texture& texture, const ResourceRow& row);

}  // namespace content

#endif  // CONTENT_FORMAT_TEXTURE_H_
