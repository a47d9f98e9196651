#include "container/stored_container.h"

#include <algorithm>
#include <utility>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"
#include "container/listing.h"
#include "container/loose_root.h"
#include "container/pak_file.h"

namespace content {

absl::StatusOr<std::unique_ptr<StoredContainer>> StoredContainer::Mount(const std::string& path) {
  Diagnostics faults;
  ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> container, Examine(path, faults));
  RETURN_IF_ERROR(FirstFault(faults));
  return container;
}

absl::StatusOr<std::unique_ptr<StoredContainer>> StoredContainer::Examine(const std::string& path,
                                                                          Diagnostics& faults) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(path));
  if (stat.kind == FileKind::kFolder) return LooseRoot::Examine(path, faults);
  if (stat.kind == FileKind::kRegular) return PakFile::Examine(path, PakFile::Checks::kAll, faults);
  return absl::InvalidArgumentError(Cat(path, " is neither a loose root nor a pak"));
}

absl::Status StoredContainer::FirstFault(const Diagnostics& faults) {
  return faults.empty()
             ? absl::OkStatus()
             : ContentError(faults[0].code, Cat(faults[0].source, ": ", faults[0].message));
}

void StoredContainer::SetAssets(std::vector<AssetInfo> assets) {
  assets_ = std::move(assets);
  for (const AssetInfo& asset : assets_) positions_.emplace(asset.key, positions_.size());
}

absl::StatusOr<size_t> StoredContainer::PositionOf(const AssetKey& key) const {
  const auto found = positions_.find(key);
  if (found == positions_.end())
    return absl::NotFoundError(Cat("no asset ", key.ToString(), " in ", name()));
  return found->second;
}

std::vector<AssetInfo>::const_iterator StoredContainer::LowerBound(const std::string& path) const {
  return std::partition_point(assets_.begin(), assets_.end(),
                              [&](const AssetInfo& asset) { return asset.path.str() < path; });
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> StoredContainer::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<AssetInfo>> found(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto key = AssetKey::Parse(names[i])) {
      if (const auto position = positions_.find(*key); position != positions_.end())
        found[i] = assets_[position->second];
    } else if (const auto at = LowerBound(ToNfc(names[i]));
               at != assets_.end() && at->path.str() == ToNfc(names[i])) {
      found[i] = *at;
    }
  }
  return found;
}

absl::StatusOr<Listing> StoredContainer::List(const ListQuery& query) const {
  return ListSorted(query, [&](const std::string& from, size_t limit) {
    const auto first = LowerBound(from);
    return std::vector(
        first, first + static_cast<ptrdiff_t>(std::min<size_t>(limit, assets_.end() - first)));
  });
}

absl::StatusOr<ResourceRow> StoredContainer::ReadRow(const RowId& row) const {
  if (row.index >= RowCount(row.kind))
    return absl::NotFoundError(Cat("no ", row.ToString(), " in ", name()));
  const size_t size = RowSize(row.kind);
  return DecodeRow(row.kind, tables_[row.kind].rows.view().substr(row.index * size, size));
}

absl::StatusOr<Bytes> StoredContainer::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  const Table& table = tables_[row.kind];
  if (fields == ResourceRow{}) return Bytes();
  if (fields.offset < table.data_offset ||
      !Fits(fields.offset - table.data_offset, fields.size, table.data.size())) {
    return ContentError(
        "row-range", Cat("its ", fields.size, " bytes at offset ", fields.offset,
                         " lie outside the ", table.data.size(), " bytes of ", DataPath(row.kind)));
  }
  return table.data.Slice(fields.offset - table.data_offset, fields.size);
}

}  // namespace content
