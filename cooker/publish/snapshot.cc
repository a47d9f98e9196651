#include "cooker/publish/snapshot.h"

#include "base/status.h"
#include "base/text.h"
#include "container/listing.h"
#include "container/payload_range.h"
#include "cooker/publish/find_by_name.h"
#include "cooker/publish/mod_content.h"
#include "format/descriptor.h"

namespace content {
namespace {

AssetInfo InfoOf(AssetRecord asset) {
  return {std::move(asset.path),   asset.key,  asset.type, asset.size, asset.guid,
          std::move(asset.source), asset.stale};
}

}  // namespace

std::vector<AssetInfo> InfosOf(std::vector<AssetRecord> assets) {
  std::vector<AssetInfo> infos;
  infos.reserve(assets.size());
  for (AssetRecord& asset : assets) infos.push_back(InfoOf(std::move(asset)));
  return infos;
}

std::shared_ptr<const Container> Snapshot::WithBase() const {
  if (source_.mounts->base == nullptr) return shared_from_this();
  return std::make_shared<ModContent>(shared_from_this(), source_.mounts->base);
}

VirtualPathResolver Snapshot::Sources() const {
  VirtualPathResolver sources;
  sources.Add({kFirstLooseSource, "", name(), WithBase()});
  for (const MountedSource& mount : source_.mounts->resolver.sources()) sources.Add(mount);
  return sources;
}

absl::Status Snapshot::Read(const std::function<void(const RootTable&)>& read) const {
  if (generation() == Generation{}) return absl::OkStatus();
  return source_.readers->Read(
      [&](Database& database) { read(RootTable(database, source_.profile, generation())); });
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> Snapshot::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<AssetInfo>> found(names.size());
  RETURN_IF_ERROR(Read([&](const RootTable& table) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (auto asset = FindAsset(table, names[i])) found[i] = InfoOf(*std::move(asset));
    }
  }));
  return found;
}

absl::StatusOr<Listing> Snapshot::List(const ListQuery& query) const {
  Listing listing;
  RETURN_IF_ERROR(Read([&](const RootTable& table) {
    listing = ListSorted(query, [&](const std::string& from, size_t limit) {
      return InfosOf(table.From(from, limit));
    });
  }));
  return listing;
}

absl::StatusOr<std::vector<AssetInfo>> Snapshot::Closure(const AssetKey& key,
                                                         const ClosureQuery& query) const {
  RETURN_IF_ERROR(Find(key).status());
  std::vector<AssetRecord> assets;
  RETURN_IF_ERROR(Read(
      [&](const RootTable& table) { assets = table.Closure(key, query.reverse, query.direct); }));
  return InfosOf(std::move(assets));
}

absl::StatusOr<Bytes> Snapshot::ReadDescriptor(const AssetKey& key) const {
  std::optional<std::string> bytes;
  RETURN_IF_ERROR(Read([&](const RootTable& table) {
    if (auto asset = table.Describe(key)) bytes = std::move(asset->descriptor);
  }));
  if (!bytes)
    return absl::NotFoundError(
        Cat("no asset ", key.ToString(), " in generation ", generation().number));
  return Bytes(*std::move(bytes));
}

absl::StatusOr<std::vector<AssetParts>> Snapshot::ReadAssets(std::span<const AssetKey> keys) const {
  std::vector<AssetParts> assets;
  assets.reserve(keys.size());
  RETURN_IF_ERROR(Read([&](const RootTable& table) {
    for (const AssetKey& key : keys) {
      std::optional<DescribedAsset> asset = table.Describe(key);
      if (!asset) continue;
      AssetParts& parts = assets.emplace_back();
      parts.info = {
          std::move(asset->path),   key,         asset->type, asset->descriptor.size(), asset->guid,
          std::move(asset->source), asset->stale};
      parts.references = ReadReferences(asset->descriptor).value_or(References{});
      parts.descriptor = Bytes(std::move(asset->descriptor));
      parts.rows.reserve(parts.references.rows.size());
      for (const RowId& id : parts.references.rows)
        parts.rows.push_back(id.index == 0 ? RowZero(id.kind).row
                                           : table.FindRow(id).value_or(RowRecord{}).row);
    }
  }));
  return assets;
}

absl::StatusOr<ResourceRow> Snapshot::ReadRow(const RowId& row) const {
  if (row.index == 0 && generation() != Generation{}) return RowZero(row.kind).row;
  std::optional<RowRecord> record;
  RETURN_IF_ERROR(Read([&](const RootTable& table) { record = table.FindRow(row); }));
  if (!record)
    return absl::NotFoundError(Cat("no ", row.ToString(), " in generation ", generation().number));
  return record->row;
}

absl::StatusOr<Bytes> Snapshot::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  std::string bytes;
  RETURN_IF_ERROR(ReadRange(fields, 0, fields.size, bytes));
  return Bytes(std::move(bytes));
}

absl::StatusOr<Bytes> Snapshot::ReadPayloadRange(const RowId& row, uint64_t offset,
                                                 uint64_t size) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  RETURN_IF_ERROR(CheckRange(row, offset, size, fields.size));
  std::string bytes;
  RETURN_IF_ERROR(ReadRange(fields, offset, size, bytes));
  return Bytes(std::move(bytes));
}

absl::Status Snapshot::StreamPayload(const RowId& row, const ChunkSink& sink) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  const std::shared_ptr<const File>& file = source_.data[row.kind];
  return file == nullptr ? ReadPayload(row).status()
                         : file->Stream(fields.offset, fields.size, sink);
}

absl::Status Snapshot::ReadRange(const ResourceRow& row, uint64_t offset, uint64_t size,
                                 std::string& bytes) const {
  const std::shared_ptr<const File>& file = source_.data[row.kind];
  if (file == nullptr) {
    bytes.clear();
  } else {
    RETURN_IF_ERROR(file->ReadInto(row.offset + offset, size, bytes));
  }
  if (bytes.size() != size)
    return absl::UnavailableError(
        Cat(DataPath(row.kind), " is missing or cut off; contentctl cook repairs it"));
  return absl::OkStatus();
}

absl::StatusOr<Snapshot::Changes> Snapshot::ChangesBetween(Generation since,
                                                           Generation until) const {
  Changes changes;
  RETURN_IF_ERROR(source_.readers->Read([&](Database& database) {
    const RootTable table(database, source_.profile, until);
    changes = {InfosOf(table.BornSince(since)), InfosOf(table.RemovedSince(since))};
  }));
  if (const Stack* base = source_.mounts->base.get()) {
    // The base's version takes the place of one that the project no longer has.
    std::erase_if(changes.removed, [&](const AssetInfo& asset) {
      const AssetInfo* below = base->AssetOf(asset.key);
      if (below != nullptr) changes.changed.push_back(*below);
      return below != nullptr;
    });
    SortByPath(changes.changed);
  }
  return changes;
}

}  // namespace content
