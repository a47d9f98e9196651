#include "container/export.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "format/container_index.h"
#include "format/descriptor.h"

namespace content {
namespace {

absl::Status CheckOnlyListed(const std::string& root, const std::string& folder,
                             const std::set<std::string>& listed) {
  ASSIGN_OR_RETURN(const auto entries, ListFolder(JoinPath(root, folder)));
  for (const FolderEntry& entry : entries) {
    const std::string path = JoinPath(folder, entry.name);
    if (entry.stat.kind == FileKind::kFolder && !entry.stat.is_symlink) {
      RETURN_IF_ERROR(CheckOnlyListed(root, path, listed));
    } else if (!listed.contains(path)) {
      return absl::FailedPreconditionError(Cat(
          root, " holds ", path, ", which no earlier export wrote; name an empty or new folder"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckReplaceable(const std::string& folder) {
  Diagnostics ignored;
  const ContainerIndex index =
      DecodeIndex(ReadFile(JoinPath(folder, kIndexFileName)).value_or(""), ignored);
  std::set<std::string> listed;
  if (index.content_version == kExportContentVersion) {
    listed.insert(kIndexFileName);
    for (const IndexEntry& entry : index.entries) listed.insert(entry.descriptor_path);
    for (const FileRecord& file : index.files) listed.insert(file.path);
  }
  return CheckOnlyListed(folder, "", listed);
}

// Makes the folders above a new one, and returns its absolute path.
absl::StatusOr<std::string> MakePlace(std::string folder) {
  while (folder.ends_with('/')) folder.pop_back();
  const std::string above = JoinPath(".", DirName(folder));
  RETURN_IF_ERROR(MakeFolders(above));
  ASSIGN_OR_RETURN(const std::string parent, RealPath(above));
  return JoinPath(parent, BaseName(folder));
}

// One table and its data file, as they grow.
class TableWriter {
 public:
  static absl::StatusOr<TableWriter> Create(const std::string& folder, ResourceKind kind) {
    ASSIGN_OR_RETURN(File data,
                     File::Open(JoinPath(folder, DataPath(kind)), File::Mode::kTruncate));
    TableWriter writer(kind, std::move(data));
    RETURN_IF_ERROR(writer.Append(
        RowZero(kind).row, [&](const ChunkSink& sink) { return sink(RowZero(kind).bytes); }));
    return writer;
  }

  absl::StatusOr<uint32_t> Add(const Container& container, const RowId& id,
                               const ResourceRow& row) {
    const std::string identity = RowIdentity(row);
    if (!indices_.contains(identity)) {
      Hasher hasher;
      RETURN_IF_ERROR(Append(row, [&](const ChunkSink& sink) {
        return container.StreamPayload(id, hasher.Sink(sink));
      }));
      if (hasher.Finish64() != row.hash)
        return ContentError("payload-hash",
                            Cat(id.ToString(), " of ", container.name(), " is damaged"));
    }
    return indices_[identity];
  }

  absl::Status Finish(const std::string& folder, ContainerIndex& index) {
    RETURN_IF_ERROR(WriteFile(JoinPath(folder, TablePath(kind_)), table_));
    ASSIGN_OR_RETURN(const Bytes data, data_.Map());
    index.files.push_back({TableFile(kind_), TablePath(kind_), table_.size(), Sha256(table_)});
    index.files.push_back({DataFile(kind_), DataPath(kind_), data.size(), Sha256(data.view())});
    return absl::OkStatus();
  }

 private:
  TableWriter(ResourceKind kind, File data) : kind_(kind), data_(std::move(data)) {}

  absl::Status Append(ResourceRow row,
                      const std::function<absl::Status(const ChunkSink&)>& stream) {
    indices_.emplace(RowIdentity(row), table_.size() / RowSize(kind_));
    row.offset = AlignUp(end_, PayloadAlignment(kind_));
    end_ = row.offset + row.size;
    table_ += EncodeRow(row);
    if (row.size == 0) return data_.Resize(end_);
    return stream([&](std::string_view chunk) {
      return data_.WriteAt(std::exchange(row.offset, row.offset + chunk.size()), chunk);
    });
  }

  ResourceKind kind_;
  File data_;
  std::string table_;
  uint64_t end_ = 0;
  std::map<std::string, uint32_t> indices_;
};

absl::StatusOr<Hash128> WriteCanonical(const Container& container,
                                       const std::vector<AssetInfo>& assets,
                                       const std::string& folder) {
  RETURN_IF_ERROR(MakeFolders(JoinPath(folder, "resources")));
  std::set<std::string> written = {folder, JoinPath(folder, "resources"),
                                   JoinPath(folder, kIndexFileName)};
  std::vector<TableWriter> tables;
  for (const ResourceKind kind : kResourceKinds) {
    ASSIGN_OR_RETURN(TableWriter table, TableWriter::Create(folder, kind));
    tables.push_back(std::move(table));
    written.insert({JoinPath(folder, TablePath(kind)), JoinPath(folder, DataPath(kind))});
  }
  ContainerIndex index{.content_version = kExportContentVersion};
  Hash128 digest;
  for (const AssetInfo& asset : assets) {
    ASSIGN_OR_RETURN(const Bytes original, container.ReadDescriptor(asset.key));
    ASSIGN_OR_RETURN(References references, ReadReferences(original.view()));
    std::vector<ResourceRow> rows;
    for (RowId& id : references.rows) {
      ASSIGN_OR_RETURN(const ResourceRow row, ReadHashedRow(container, id));
      ASSIGN_OR_RETURN(id.index, tables[static_cast<size_t>(id.kind)].Add(container, id, row));
      rows.push_back(row);
    }
    const std::string descriptor = ReplaceReferences(original.view(), references);
    const std::string path = JoinPath(folder, asset.path.DescriptorPath());
    RETURN_IF_ERROR(MakeFolders(DirName(path)));
    RETURN_IF_ERROR(WriteFile(path, descriptor));
    for (std::string above = path; written.insert(above).second;) above = DirName(above);
    index.entries.push_back({asset.key, asset.path.DescriptorPath(), asset.path, asset.type,
                             descriptor.size(), Sha256(descriptor)});
    digest += ContentHash(asset.path, descriptor, rows);
  }
  for (TableWriter& table : tables) RETURN_IF_ERROR(table.Finish(folder, index));
  RETURN_IF_ERROR(WriteFile(JoinPath(folder, kIndexFileName), EncodeIndex(index)));
  RETURN_IF_ERROR(SyncPaths(written));
  return digest;
}

}  // namespace

absl::StatusOr<Hash128> ExportRoot(const Container& container, std::vector<AssetInfo> assets,
                                   const std::string& folder) {
  ASSIGN_OR_RETURN(const FileStat existing, Stat(folder));
  if (existing.exists() && existing.kind != FileKind::kFolder)
    return absl::FailedPreconditionError(Cat(folder, " is not a folder"));
  if (existing.exists()) RETURN_IF_ERROR(CheckReplaceable(folder));
  ASSIGN_OR_RETURN(const std::string target,
                   existing.exists() ? RealPath(folder) : MakePlace(folder));
  const std::string stage = JoinPath(DirName(target), Cat(".contentd-export-", getpid()));
  RETURN_IF_ERROR(RemoveTree(stage));

  SortByPath(assets);
  const auto same = [](const AssetInfo& a, const AssetInfo& b) { return a.path == b.path; };
  assets.erase(std::unique(assets.begin(), assets.end(), same), assets.end());
  absl::StatusOr<Hash128> digest = WriteCanonical(container, assets, stage);
  absl::Status status = digest.status();
  if (status.ok())
    status =
        Rename(stage, target, existing.exists() ? RenameMode::kExchange : RenameMode::kNoReplace);
  if (status.ok()) status = SyncPath(DirName(target));
  status.Update(RemoveTree(stage));
  RETURN_IF_ERROR(status);
  return digest;
}

}  // namespace content
