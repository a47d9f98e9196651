// What loose roots and paks share: a list of assets in memory, and tables of rows.

#ifndef CONTENT_CONTAINER_STORED_CONTAINER_H_
#define CONTENT_CONTAINER_STORED_CONTAINER_H_

#include <memory>
#include <mutex>
#include <string>

#include "base/diagnostic.h"
#include "container/listed_container.h"
#include "format/pak_directory.h"

namespace content {

class StoredContainer : public ListedContainer {
 public:
  // A loose root if the path is a folder, and otherwise a pak. Makes the mount-time checks, and
  // fails with a ContentError for the first broken rule.
  static absl::StatusOr<std::unique_ptr<StoredContainer>> Mount(const std::string& path);
  // Only a pak of version 1 has a CRC, and checking it reads the whole file.
  static absl::StatusOr<std::unique_ptr<StoredContainer>> MountPak(const std::string& name,
                                                                   const ByteSource& file,
                                                                   bool check_crc);

  // Adds every broken rule to `faults`, and opens whatever is sound.
  static absl::StatusOr<std::unique_ptr<StoredContainer>> Examine(const std::string& path,
                                                                  Diagnostics& faults);

  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;

  uint32_t RowCount(ResourceKind kind) const { return tables_[kind].rows.size() / RowSize(kind); }
  const LayerRecord& layer() const { return layer_; }
  bool is_layer() const { return layer_.kind != LayerRecord::Kind::kWhole; }
  // Of its own assets.
  virtual absl::StatusOr<Hash128> Digest() const;
  // Checks whatever neither mounting nor reading its assets does.
  virtual absl::Status CheckTheRest() const { return absl::OkStatus(); }

  // Turns a fault in one of its parts into one that names the file, the container and its version.
  virtual Diagnostic Locate(Diagnostic fault) const = 0;

 protected:
  struct Table {
    Bytes rows;
    Bytes data;  // Only for a loose root.
  };

  static absl::Status CheckRowLiesIn(const ResourceRow& row, const PakRange& region);
  void SetTable(ResourceKind kind, Table table) { tables_[kind] = std::move(table); }
  void SetLayer(LayerRecord layer) { layer_ = std::move(layer); }

 private:
  PerKind<Table> tables_;
  LayerRecord layer_;
  mutable std::once_flag digest_known_;
  mutable absl::StatusOr<Hash128> digest_;
};

// A ContentError that names its file, or OK if there are none.
absl::Status FirstFault(const Diagnostics& faults);

}  // namespace content

#endif  // CONTENT_CONTAINER_STORED_CONTAINER_H_
