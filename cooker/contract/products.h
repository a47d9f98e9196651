// What an importer takes and gives. It is a pure function from bytes and settings to products. It
// never sees a key, a GUID, a row number or a project path, so its result holds after a move and on
// another machine.

#ifndef CONTENT_COOKER_CONTRACT_PRODUCTS_H_
#define CONTENT_COOKER_CONTRACT_PRODUCTS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "cooker/contract/thread_share.h"
#include "format/blob.h"
#include "format/texture.h"

namespace content {

inline constexpr uint64_t kMaxSourceSize = uint64_t{2} << 30;

// Gives another file, named relative to the source's folder with `/` between segments, or nothing
// when it is absent. Every answer is recorded as a dependency. A path that leaves the source
// folders is a ContentError.
using ReadInput =
    std::function<absl::StatusOr<std::optional<std::string>>(const std::string& path)>;

// In the path of an input, this stands for the source's file name without its extension. So a
// result that looks for a namesake holds for each source by that source's own namesake.
inline constexpr std::string_view kSourceStem = "\x01";

// A job whose settings say all has no source, and this in its place. It names its inputs by their
// paths in the project, or for blobs in the store as BlobInput does.
Hash128 NoSource();
std::string BlobInput(const Hash128& blob);
std::optional<Hash128> BlobOfInput(std::string_view name);

// What the same source last cooked to. An importer may copy from it whatever it can prove that it
// would make again, so its result never depends on this.
struct EarlierResult {
  // Gives the finding, of that size, that has the most bytes in common with this one; or "".
  std::function<std::string(std::string_view finding)> find_like;
  // Gives the first payload of the result that has it; or "" if that cannot be read.
  std::function<std::string()> read_payload;
};

struct ImportRequest {
  std::string_view source;
  ReadInput read_input;
  std::string extension;  // The source's, in lower case with the dot, if the importer asks for it.
  ThreadShare threads;
  EarlierResult earlier;  // Its functions may be empty.
};

// What a product's descriptor holds in place of a key, until link replaces it. The handle of a
// kReference has the type that is wanted, or kRaw for any. It gets the type that is found, or that
// of a stand-in, so only a raw or data asset can refer to more than textures and materials.
struct Symbol {
  enum class Kind : uint8_t { kProduct = 1, kImage = 2, kReference = 3 };
  Kind kind = Kind::kProduct;
  uint32_t index = 0;  // Into ImportResult::products, ::images or ::references.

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
  uint8_t alpha_threshold = 0;  // The highest that its materials have.

  // Another of the result's images, to take where this is absent or of no use to the profile.
  std::optional<uint32_t> fallback;
  bool is_spare = false;  // It is only another's fallback.

  void Fields(auto& f) { f(usage, path, part, embedded, alpha_threshold, fallback, is_spare); }
};

// The part that link adds, in place of an image that is missing. No importer uses the name.
inline constexpr char kMissingTextureName[] = "_Missing.tex";

struct ImportResult {
  std::vector<Product> products;  // The main asset first.
  std::vector<Payload> payloads;
  std::vector<ImageUse> images;
  std::vector<std::string> embedded;  // The files of embedded images.
  std::vector<PartIdentity> nodes;
  Diagnostics diagnostics;              // Warnings and notes, without a source.
  std::vector<std::string> references;  // Other sources' assets, by GUID or virtual path.
  // What else the importer found, for its kind's link to make something of.
  std::vector<std::string> findings;
};

// Whether a file that starts so is a Git LFS pointer. None has as many as kLfsPointerLimit bytes.
bool IsLfsPointer(std::string_view bytes);
inline constexpr uint64_t kLfsPointerLimit = 1024;
// `subject` starts the message, as in "the file".
absl::Status LfsPointerError(std::string_view subject);

// The least 8-bit alpha that passes a material's test. A material that blends has the lowest, and
// one to which alpha is no coverage has zero.
inline constexpr uint8_t kBlendedAlpha = 1;
uint8_t AlphaThreshold(float cutoff);

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_PRODUCTS_H_
