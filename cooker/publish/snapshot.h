// One published generation, read from the catalog and the data files. It takes no lock that cooking
// holds, and stays readable for as long as it lives.

#ifndef CONTENT_COOKER_PUBLISH_SNAPSHOT_H_
#define CONTENT_COOKER_PUBLISH_SNAPSHOT_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "container/asset_parts.h"
#include "container/container.h"
#include "cooker/publish/key_table.h"
#include "cooker/publish/mounts.h"
#include "index/read_catalog.h"
#include "index/root_table.h"

namespace content {

class Snapshot : public Container, public std::enable_shared_from_this<Snapshot> {
 public:
  struct Source {
    std::shared_ptr<CatalogReaders> readers;
    ProfileId profile = 0;
    Generation generation;
    uint64_t history = 0;
    Generation history_start;  // The oldest that ChangesSince can start from.
    Hash128 digest;
    uint32_t asset_count = 0;
    std::string root;
    PerKind<std::shared_ptr<const File>> data;
    std::shared_ptr<const Mounts> mounts;
    std::shared_ptr<const KeyTable> keys;  // May be null.
  };

  struct Changes {
    std::vector<AssetInfo> changed;  // Or added.
    std::vector<AssetInfo> removed;
  };

  explicit Snapshot(Source source) : source_(std::move(source)) {}

  const Source& source() const { return source_; }
  Generation generation() const { return source_.generation; }

  // This root; for a mod, as a layer of its base.
  std::shared_ptr<const Container> WithBase() const;
  // That, and then what else the project mounts.
  VirtualPathResolver Sources() const;

  std::string name() const override { return source_.root; }
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override;
  absl::StatusOr<Listing> List(const ListQuery& query) const override;
  absl::StatusOr<std::vector<AssetInfo>> Closure(const AssetKey& key,
                                                 const ClosureQuery& query) const override;
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override;
  absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const override;

  // Those that it has, in order, all through one connection to the catalog.
  absl::StatusOr<std::vector<AssetParts>> ReadAssets(std::span<const AssetKey> keys) const;

  // Part of the payload of a row that ReadRow gave.
  absl::Status ReadRange(const ResourceRow& row, uint64_t offset, uint64_t size,
                         std::string& bytes) const;

  // What differs between `since` and `until`, which are within this snapshot's history.
  absl::StatusOr<Changes> ChangesBetween(Generation since, Generation until) const;

 private:
  absl::Status Read(const std::function<void(const RootTable&)>& read) const;

  Source source_;
};

std::vector<AssetInfo> InfosOf(std::vector<AssetRecord> assets);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_SNAPSHOT_H_
