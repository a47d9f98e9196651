// What a loose root and a pak share: a list of assets in memory, and tables over mapped payloads.

#ifndef CONTENT_CONTAINER_STORED_CONTAINER_H_
#define CONTENT_CONTAINER_STORED_CONTAINER_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "container/container.h"

namespace content {

class StoredContainer : public Container {
 public:
  // A loose root if the path is a folder, and otherwise a pak. Makes the mount-time checks, and
  // fails with a ContentError for the first broken rule.
  static absl::StatusOr<std::unique_ptr<StoredContainer>> Mount(const std::string& path);
  // Adds every broken rule to `faults`, and opens whatever is sound.
  static absl::StatusOr<std::unique_ptr<StoredContainer>> Examine(const std::string& path,
                                                                  Diagnostics& faults);

  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override;
  absl::StatusOr<Listing> List(const ListQuery& query) const override;
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;

  uint32_t RowCount(ResourceKind kind) const { return tables_[kind].rows.size() / RowSize(kind); }

  // Turns a fault in one of its parts into one that names the file, the container and its version.
  virtual Diagnostic Locate(Diagnostic fault) const = 0;

 protected:
  struct Table {
    Bytes rows;
    Bytes data;
    uint64_t data_offset = 0;  // What a row's offset is for the first byte of `data`.
  };

  static absl::Status FirstFault(const Diagnostics& faults);

  // In path order.
  void SetAssets(std::vector<AssetInfo> assets);
  void SetTable(ResourceKind kind, Table table) { tables_[kind] = std::move(table); }
  absl::StatusOr<size_t> PositionOf(const AssetKey& key) const;

 private:
  std::vector<AssetInfo>::const_iterator LowerBound(const std::string& path) const;

  std::vector<AssetInfo> assets_;
  std::map<AssetKey, size_t> positions_;
  PerKind<Table> tables_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_STORED_CONTAINER_H_
