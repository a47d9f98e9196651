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
#include "container/canonical.h"
#include "format/container_index.h"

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

absl::Status WriteResources(const Container& container, const CanonicalContent& content,
                            ResourceKind kind, const std::string& folder, ContainerIndex& index) {
  ASSIGN_OR_RETURN(const File file,
                   File::Open(JoinPath(folder, DataPath(kind)), File::Mode::kTruncate));
  uint64_t size = 0;
  const ChunkSink append = [&](std::string_view chunk) {
    return file.WriteAt(std::exchange(size, size + chunk.size()), chunk);
  };
  ASSIGN_OR_RETURN(const std::string table, WritePayloads(container, content, kind, 0, append));
  ASSIGN_OR_RETURN(const Bytes data, MapFile(file.path()));
  index.files.push_back({TableFile(kind), TablePath(kind), table.size(), Sha256(table)});
  index.files.push_back({DataFile(kind), DataPath(kind), data.size(), Sha256(data.view())});
  return WriteFile(JoinPath(folder, TablePath(kind)), table);
}

absl::StatusOr<Hash128> WriteCanonical(const Container& container, std::vector<AssetInfo> assets,
                                       const std::string& folder) {
  ASSIGN_OR_RETURN(const CanonicalContent content, Canonicalise(container, std::move(assets)));
  RETURN_IF_ERROR(MakeFolders(JoinPath(folder, "resources")));
  std::set<std::string> written = {folder, JoinPath(folder, "resources"),
                                   JoinPath(folder, kIndexFileName)};
  ContainerIndex index{.content_version = kExportContentVersion};
  for (const ResourceKind kind : kResourceKinds) {
    RETURN_IF_ERROR(WriteResources(container, content, kind, folder, index));
    written.insert({JoinPath(folder, TablePath(kind)), JoinPath(folder, DataPath(kind))});
  }
  for (size_t i = 0; i < content.assets.size(); ++i) {
    const AssetInfo& asset = content.assets[i];
    const std::string& descriptor = content.descriptors[i];
    const std::string path = JoinPath(folder, asset.path.DescriptorPath());
    RETURN_IF_ERROR(MakeFolders(DirName(path)));
    RETURN_IF_ERROR(WriteFile(path, descriptor));
    for (std::string above = path; written.insert(above).second;) above = DirName(above);
    index.entries.push_back({asset.key, asset.path.DescriptorPath(), asset.path, asset.type,
                             descriptor.size(), Sha256(descriptor)});
  }
  RETURN_IF_ERROR(WriteFile(JoinPath(folder, kIndexFileName), EncodeIndex(index)));
  RETURN_IF_ERROR(SyncPaths(written));
  return content.digest;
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

  absl::StatusOr<Hash128> digest = WriteCanonical(container, std::move(assets), stage);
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
