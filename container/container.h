// One generation of cooked content, wherever it lives: descriptors by key and payloads by row.

#ifndef CONTENT_CONTAINER_CONTAINER_H_
#define CONTENT_CONTAINER_CONTAINER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "format/blob.h"

namespace content {

struct AssetInfo {
  VirtualPath path;
  AssetKey key;
  AssetType type = AssetType::kNone;
  uint64_t size = 0;  // Of the descriptor.

  // Only a project knows these.
  Guid guid;
  std::string source;
  bool stale = false;  // Its source no longer cooks; this is the last good version.
};

struct ListQuery {
  std::string prefix = "/";  // A folder, an asset, or the start of a name.
  bool recursive = true;
  std::string after;  // The `next` of the page before.
  size_t limit = 1000;
};

struct Listing {
  std::vector<AssetInfo> assets;
  std::vector<std::string> folders;  // Each ends with a slash. None when recursive.
  std::string next;                  // Empty on the last page.
};

struct ClosureQuery {
  bool reverse = false;  // What needs the asset, instead of what it needs.
  bool direct = false;   // One step only.
};

// Immutable, and safe to use from several threads. A missing asset or row is NotFound.
class Container {
 public:
  virtual ~Container() = default;

  // For messages: a path or an address.
  virtual std::string name() const = 0;

  // Takes virtual paths and keys as text; a project also takes GUIDs and the paths of sources.
  virtual absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const = 0;

  // In the byte order of virtual paths.
  virtual absl::StatusOr<Listing> List(const ListQuery& query) const = 0;

  // In the same order, without the asset itself. By default it is read from the descriptors.
  virtual absl::StatusOr<std::vector<AssetInfo>> Closure(const AssetKey& key,
                                                         const ClosureQuery& query) const;

  virtual absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const = 0;
  virtual absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const = 0;
  virtual absl::StatusOr<Bytes> ReadPayload(const RowId& row) const = 0;
  // The same in pieces, so that a large one is never in memory whole.
  virtual absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const;

  // The file that holds an asset's descriptor, relative to the container, for messages.
  virtual std::string DescriptorFile(const AssetInfo& asset) const {
    return asset.path.DescriptorPath();
  }

  // A part of a payload, such as one mip. OutOfRange if it passes the payload's end.
  virtual absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                                 uint64_t size) const;

  absl::StatusOr<AssetInfo> Find(std::string_view name) const;
  absl::StatusOr<AssetInfo> Find(const AssetKey& key) const { return Find(key.ToString()); }

  // Every page.
  absl::StatusOr<Listing> ListAll(ListQuery query = {}) const;
  absl::StatusOr<std::vector<ResourceRow>> ReadRows(const std::vector<RowId>& rows) const;
  // As a row records it, but from the bytes.
  absl::StatusOr<uint64_t> HashPayload(const RowId& row) const;
};

void SortByPath(std::vector<AssetInfo>& assets);

}  // namespace content

#endif  // CONTENT_CONTAINER_CONTAINER_H_
