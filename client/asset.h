// An asset in memory.

#ifndef CONTENT_CLIENT_ASSET_H_
#define CONTENT_CLIENT_ASSET_H_

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "container/virtual_path_resolver.h"
#include "format/pose.h"
#include "format/scene.h"

namespace content {

// Names a payload at run time, and is never stored. It holds within one generation of its source,
// so a cache that outlasts a reload should go by the row's hash.
struct ResourceKey {
  uint64_t value = 0;

  static ResourceKey Of(SourceId source, const RowId& row) {
    return {uint64_t{source} << 48 | uint64_t{static_cast<uint16_t>(row.kind)} << 32 | row.index};
  }
  SourceId source() const { return static_cast<SourceId>(value >> 48); }
  RowId row() const {
    return {static_cast<ResourceKind>(value >> 32 & 0xFFFF), static_cast<uint32_t>(value)};
  }

  auto operator<=>(const ResourceKey&) const = default;
};

struct Resource {
  ResourceKey key;
  ResourceRow row;
  // Mapped where it can be. A copy of this keeps the mapping alive. It is shorter than the row
  // says, or empty, where LoadOptions left larger mips or finer levels out.
  Bytes bytes;
};

struct Asset;

// An asset stays in memory, unchanged and with all that it needs, for as long as anything holds it.
// It outlives its loader, and may be used and dropped on any thread.
using AssetRef = std::shared_ptr<const Asset>;

struct Asset {
  AssetInfo info;
  SourceId source = 0;
  Bytes descriptor;
  std::vector<Resource> resources;  // One for each row that the descriptor lists, in order.
  std::map<AssetKey, AssetRef> dependencies;  // Weak references are not among them.
  std::any value;                             // What its decoder made.
  uint32_t first_mip = 0;                     // Of a texture: the largest that is in memory.
  uint32_t first_lod = 0;  // Of a mesh: the finest. A submesh with fewer levels has its last.

  // By default a Texture, Mesh, Material, Model, ModelNodes, Skeleton, Clip, Scene, RawAsset,
  // DataAsset, SpriteAtlas or CompressedClip.
  template <class T>
  const T* As() const {
    return std::any_cast<T>(&value);
  }
};

// Runs on a worker, and must not call the loader. `asset` has its bytes, and `needs` the keys that
// its descriptor names; the decoder may change which of those are loaded with it.
using Decoder =
    std::function<absl::StatusOr<std::any>(const Asset& asset, std::vector<AssetKey>& needs)>;

// The decoder of every cooked type. It checks everything, so that all is safe to index and to
// upload.
absl::StatusOr<std::any> DecodeAsset(const Asset& asset, std::vector<AssetKey>& needs);

// A scene's nodes, or a model's joined to its companion. Needs the default decoders.
absl::StatusOr<Scene> NodesOf(const Asset& asset);

// Nothing unless it is a clip of either type. Needs the default decoders, and lasts as the asset
// does.
std::optional<ClipView> ClipOf(const Asset& asset);

}  // namespace content

#endif  // CONTENT_CLIENT_ASSET_H_
