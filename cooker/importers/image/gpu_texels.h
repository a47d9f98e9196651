// What the texels of a DDS or KTX2 file are, and how to decode them.

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_GPU_TEXELS_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_GPU_TEXELS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/texture/source_image.h"
#include "format/resource_table.h"

namespace content {

struct FileTexels {
  TextureFormat format = TextureFormat::kNone;  // If one of ours has these very bytes.
  bool is_srgb = false;
  uint32_t block_width = 1;
  uint32_t block_height = 1;
  uint32_t block_bytes = 0;

  // Without blocks, red, green, blue and alpha are either bits of a number,
  std::array<uint32_t, 4> masks{};
  // or the first few of them are values of 16 or 32 bits.
  uint32_t values = 0;
  bool are_floats = false;

  bool has_blocks() const { return block_width > 1; }
  uint64_t SizeOf(uint32_t width, uint32_t height) const;
};

// Each gives nothing for what cannot be decoded. The older header of a DDS cannot say sRGB.
std::optional<FileTexels> TexelsOfDds(std::string_view file, bool srgb_if_untold);
std::optional<FileTexels> TexelsOfKtx2(std::string_view file);

// Requires SizeOf bytes. One channel comes out grey.
absl::StatusOr<SourceImage> DecodeFileTexels(const FileTexels& texels, std::string_view bytes,
                                             uint32_t width, uint32_t height);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_GPU_TEXELS_H_
