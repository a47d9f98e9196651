// The settings of the importers of models and images, as cooker/kinds/ reads them from their rows.

#ifndef CONTENT_COOKER_IMPORTERS_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMPORTER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/products.h"

namespace content {

enum class UpAxis : uint8_t { kAsRecorded, kY, kZ, kX };

struct ModelSettings {
  double scale = 1;
  UpAxis up_axis =
      UpAxis::kAsRecorded;  // Another takes the place of what the file says, or implies.
  bool drop_degenerate = false;
  bool linear_colors = false;  // The file's vertex colours are sRGB, and are converted.
  // Kinds of parts to leave out, of kSkippable, and globs for the names of nodes to leave out.
  std::vector<std::string> skip;
  std::vector<std::string> skip_nodes;

  uint8_t lods = 0;  // How many simpler levels to make at most, each with about half the triangles.
  bool meshlets = false;
  bool quantise = false;
};

inline constexpr std::string_view kSkippable[] = {"animations", "cameras", "colors",
                                                  "extras",     "lights",  "materials",
                                                  "morphs",     "skins",   "textures"};

enum class Compression : uint8_t {
  kNone,
  kBc,  // BC7, BC5 or BC4, by usage and content.
  kBc1,
  kBc3,
  kBc7,
  kAstc,
};
enum class Quality : uint8_t { kNormal, kFast };

struct TextureSettings {
  TextureUsage usage = TextureUsage::kColor;
  bool mips = true;
  uint32_t max_size = kMaxTextureSide;
  bool flip_green = false;  // A normal map in DirectX's convention.

  Compression compression = Compression::kNone;
  Quality quality = Quality::kNormal;
  uint8_t astc_block = 4;       // The side of a block: 4, 6 or 8.
  uint8_t alpha_threshold = 0;  // The mips keep the share of texels that reach it.

  bool alpha_is_coverage = true;  // Of colour. Otherwise it is data, and has no say in the colour.
  bool bleed = false;
  bool premultiply = false;
  bool whole_blocks = false;
  bool keep_16_bits = false;
  bool compress_hdr = false;
  TextureFilter filter = TextureFilter::kLinear;
  // For DDS and KTX2 files.
  bool unpack_files = false;
  bool convert_files = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMPORTER_H_
