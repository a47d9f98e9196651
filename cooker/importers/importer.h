// The settings of the importers of models and images, as cooker/kinds/ reads them from their rows.

#ifndef CONTENT_COOKER_IMPORTERS_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMPORTER_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/products.h"
#include "format/animation.h"

namespace content {

enum class UpAxis : uint8_t { kAsRecorded, kY, kZ, kX };

// What root motion takes out of a clip.
struct RootAxes {
  bool x = false;
  bool y = false;
  bool z = false;
  bool yaw = false;

  bool operator==(const RootAxes&) const = default;
};

// One entry of the setting clips, or one of its cuts. Times are in seconds, from the take's start.
struct ClipRule {
  std::string name;  // A glob, or the name of the cut.
  std::optional<bool> skip;
  std::optional<std::string> rename;
  std::optional<bool> loop;
  std::optional<RootAxes> root_motion;
  std::optional<std::string> root;
  std::optional<double> error;
  std::optional<float> from;
  std::optional<float> to;
  std::vector<ClipEvent> events;
  std::vector<ClipRule> cuts;

  bool operator==(const ClipRule&) const = default;
};

// Another model's nodes and skeletons, without their GUIDs.
struct Rig {
  struct Node {
    std::string name;
    int32_t parent = -1;  // An earlier one.
    Transform rest;

    void Fields(auto& f) { f(name, parent, rest); }
  };
  struct Skin {
    std::vector<uint32_t> nodes;
    std::vector<std::array<float, 16>> inverse_binds;

    void Fields(auto& f) { f(nodes, inverse_binds); }
  };

  std::vector<Node> nodes;
  std::vector<Skin> skins;

  void Fields(auto& f) { f(nodes, skins); }
};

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
  bool flat_lods = false;
  bool pad_indices = false;
  bool bake_transforms = false;

  bool node_roles = false;                   // By the names that Unreal and Godot know.
  std::map<std::string, std::string> roles;  // From globs to some of kRoles.

  std::optional<Rig> rig;
  std::vector<ClipRule> clips;
  bool drop_duplicate_clips = false;
  bool named_clips = false;  // A model does not name its clips.
  bool compress_clips = false;
  double clip_error = 1e-4;
};

inline constexpr std::string_view kSkippable[] = {"animations", "cameras", "colors",
                                                  "extras",     "lights",  "materials",
                                                  "morphs",     "skins",   "textures"};

inline constexpr std::string_view kRoles[] = {
    "convex", "box",    "sphere", "capsule", "triangles", "drawn-convex", "drawn-triangles",
    "socket", "hidden", "lod0",   "lod1",    "lod2",      "lod3",         "lod4",
    "lod5",   "lod6",   "lod7",   "lod8",    "none"};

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
