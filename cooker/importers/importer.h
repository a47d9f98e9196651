// An importer is a pure function from bytes and settings to products. It never sees a key, a GUID,
// a row number or a project path, so its result holds after a move and on another machine.

#ifndef CONTENT_COOKER_IMPORTERS_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMPORTER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "format/blob.h"
#include "format/texture.h"

namespace content {

inline constexpr uint64_t kMaxSourceSize = uint64_t{2} << 30;

enum class UpAxis : uint8_t { kAsRecorded, kY, kZ, kX };

struct ModelSettings {
  double scale = 1;
  UpAxis up_axis =
      UpAxis::kAsRecorded;  // Another takes the place of what the file says, or implies.
  bool drop_degenerate = false;
  // Kinds of parts to leave out, of kSkippable, and globs for the names of nodes to leave out.
  std::vector<std::string> skip;
  std::vector<std::string> skip_nodes;

  uint8_t lods = 0;  // How many simpler levels to make at most, each with about half the triangles.
  bool meshlets = false;
  bool quantise = false;

  void Fields(auto& f) {
    f(scale, up_axis, drop_degenerate, skip, skip_nodes, lods, meshlets, quantise);
  }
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

// The least 8-bit alpha that passes a material's test. Zero stands for no test.
uint8_t AlphaThreshold(float cutoff);

struct TextureSettings {
  TextureUsage usage = TextureUsage::kColor;
  bool mips = true;
  uint32_t max_size = kMaxTextureSide;
  bool flip_green = false;  // A normal map in DirectX's convention.

  Compression compression = Compression::kNone;
  Quality quality = Quality::kNormal;
  uint8_t astc_block = 4;       // The side of a block: 4, 6 or 8.
  uint8_t alpha_threshold = 0;  // The mips keep the share of texels that reach it.

  void Fields(auto& f) {
    f(usage, mips, max_size, flip_green, compression, quality, astc_block, alpha_threshold);
  }
};

// A command can see its source's path, so that is part of its job.
struct CommandSettings {
  std::vector<std::string> arguments;  // With placeholders, but for the profile's.
  std::string source;
  std::string extension;  // Of its output.

  void Fields(auto& f) { f(arguments, source, extension); }
};

// A job sets only the part that its importer reads, so that the others cannot change its key.
struct ImportSettings {
  ModelSettings model;
  TextureSettings texture;
  CommandSettings command;

  void Fields(auto& f) { f(model, texture, command); }
};

// Gives another file, named relative to the source's folder with `/` between segments, or nothing
// when it is absent. Every answer is recorded as a dependency. A path that leaves the source
// folders is a ContentError.
using ReadInput =
    std::function<absl::StatusOr<std::optional<std::string>>(const std::string& path)>;

// In the path of an input, this stands for the source's file name without its extension. So a
// result that looks for a namesake holds for each source by that source's own namesake.
inline constexpr std::string_view kSourceStem = "\x01";

struct ImportRequest {
  std::string_view source;
  ImportSettings settings;
  ReadInput read_input;
  std::string extension;  // The source's, in lower case with the dot, if the importer asks for it.
  size_t threads = 1;     // How many it may use. The result must not depend on it.
};

// What a product's descriptor holds in place of a key, until link replaces it.
struct Symbol {
  enum class Kind : uint8_t { kProduct = 1, kImage = 2 };
  Kind kind = Kind::kProduct;
  uint32_t index = 0;  // Into ImportResult::products or ::images.

  AssetKey ToKey() const;
  static Symbol FromKey(const AssetKey& key);
};

// Something in a source that has a GUID of its own in the meta.
struct PartIdentity {
  // Unique within the source. A part's is a file name, such as "Lid.mesh"; a node's is the path
  // of names that leads to it, such as "Crate/Lid".
  std::string name;
  // Recognises the part under another name. It depends on neither names, order nor settings.
  Hash128 content;
  // The name was made up or numbered, so it says less about identity than the content does.
  bool positional = false;

  void Fields(auto& f) { f(name, content, positional); }
};

// One asset. In its descriptor each key is a Symbol, and each row's index is a position in
// ImportResult::payloads. Each GUID of a node, in a skeleton, a clip or a companion, is a position
// in ImportResult::nodes plus one, or zero for a node that the importer added.
struct Product {
  PartIdentity part;  // The source's main asset has no name.
  std::string descriptor;

  std::string companion;               // For a Model, its ModelNodes descriptor.
  std::vector<AssetHandle> materials;  // For a mesh, the one that each submesh has in the source.

  void Fields(auto& f) { f(part, descriptor, companion, materials); }
};

// One use of an image by the source's materials. Images are jobs of their own.
struct ImageUse {
  TextureUsage usage = TextureUsage::kColor;
  std::string path;  // An external image, as written but percent-decoded. Empty if embedded.

  // An embedded image: its name among the parts, such as "Atlas.tex", and a position in
  // ImportResult::embedded.
  PartIdentity part;
  uint32_t embedded = 0;
  uint8_t alpha_threshold = 0;  // The highest of the materials that test its alpha.

  void Fields(auto& f) { f(usage, path, part, embedded, alpha_threshold); }
};

// The part that link adds, in place of an image that is missing. No importer uses the name.
inline constexpr char kMissingTextureName[] = "_Missing.tex";

struct ImportResult {
  std::vector<Product> products;  // The main asset first.
  std::vector<Payload> payloads;
  std::vector<ImageUse> images;
  std::vector<std::string> embedded;  // The files of embedded images.
  std::vector<PartIdentity> nodes;
  Diagnostics diagnostics;  // Warnings and notes, without a source.
};

struct Importer {
  enum class Makes : uint8_t { kModel, kTexture, kScene, kPrototype, kMaterial, kData, kRaw };

  std::string_view name;
  // Part of every job's key: change it whenever the same input would give other bytes.
  std::string version;
  Makes makes = Makes::kModel;
  std::vector<std::string_view> extensions;  // Lower case, with the dot.

  // Safe on any input. What is wrong with the content is a ContentError, and is cached. Only
  // importers of models and textures have one.
  absl::StatusOr<ImportResult> (*import)(const ImportRequest& request) = nullptr;
  bool needs_extension = false;  // It cannot tell its formats apart by content.
};

// The importer that embedded images go to.
inline constexpr char kImageImporter[] = "image";
// The importer of a rule that names a command.
inline constexpr char kCommandImporter[] = "command";

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMPORTER_H_
