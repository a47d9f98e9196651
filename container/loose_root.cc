#include "container/loose_root.h"

#include <algorithm>
#include <thread>

#include "base/archive.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/listing.h"

namespace content {
namespace {

// A live root is a link that may move on between any two of these steps, and the folder that it
// left may be taken as the next stage. So lock first, and then see that the path still names it.
absl::StatusOr<File> LockFolder(const std::string& path) {
  constexpr int kAttempts = 2000;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    absl::StatusOr<File> folder = File::Open(path, File::Mode::kFolder);
    ASSIGN_OR_RETURN(const FileStat named, Stat(path));
    if (!folder.ok()) {
      if (absl::IsNotFound(folder.status()) && named.kind == FileKind::kFolder) continue;
      return folder.status();
    }
    ASSIGN_OR_RETURN(const bool locked, folder->TryLock(File::Lock::kShared));
    ASSIGN_OR_RETURN(const FileStat held, folder->Stat());
    ASSIGN_OR_RETURN(const FileStat named_now, Stat(path));
    if (locked && held.IsSameFile(named_now)) return folder;
    if (!locked) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return absl::UnavailableError(Cat(path, " is locked by a program that is writing it"));
}

absl::Status CheckListed(const absl::StatusOr<Bytes>& bytes, uint64_t size,
                         const Sha256Digest& digest) {
  RETURN_IF_ERROR(bytes.status());
  if (bytes->size() != size)
    return ContentError(
        "file-size", Cat("the file has ", bytes->size(), " bytes, and the index records ", size));
  if (digest != Sha256Digest{} && Sha256(bytes->view()) != digest)
    return ContentError("file-digest", "the file's SHA-256 is not the one that the index records");
  return absl::OkStatus();
}

absl::StatusOr<Bytes> Copy(const File& file) {
  ASSIGN_OR_RETURN(std::string bytes, file.ReadAll());
  return Bytes(std::move(bytes));
}

AssetInfo InfoOf(const IndexEntry& entry) {
  return {entry.path, entry.key, entry.type, entry.size};
}

}  // namespace

absl::StatusOr<std::unique_ptr<LooseRoot>> LooseRoot::Mount(const std::string& path) {
  Diagnostics faults;
  ASSIGN_OR_RETURN(std::unique_ptr<LooseRoot> root, Examine(path, faults));
  if (!faults.empty())
    return ContentError(faults[0].code, Cat(faults[0].source, ": ", faults[0].message));
  return root;
}

absl::StatusOr<std::unique_ptr<LooseRoot>> LooseRoot::Examine(const std::string& path,
                                                              Diagnostics& faults) {
  ASSIGN_OR_RETURN(File folder, LockFolder(path));
  std::unique_ptr<LooseRoot> root(new LooseRoot(std::move(folder)));
  Diagnostics found;
  root->Load(found);
  for (Diagnostic& fault : found) faults.push_back(root->Locate(std::move(fault)));
  return root;
}

void LooseRoot::Load(Diagnostics& faults) {
  const absl::StatusOr<Bytes> bytes = ReadListed(kIndexFileName, false);
  if (!bytes.ok()) {
    faults.push_back(ToDiagnostic(bytes.status(), kIndexFileName));
    return;
  }
  index_ = DecodeIndex(bytes->view(), faults);
  std::sort(index_.entries.begin(), index_.entries.end(),
            [](const IndexEntry& a, const IndexEntry& b) { return a.path < b.path; });
  for (const IndexEntry& entry : index_.entries) {
    positions_.emplace(entry.key, positions_.size());
    const absl::Status status =
        CheckListed(ReadListed(entry.descriptor_path, false), entry.size, entry.digest);
    if (!status.ok()) faults.push_back(ToDiagnostic(status, entry.descriptor_path));
  }
  for (const ResourceKind kind : kResourceKinds) LoadResources(kind, faults);
}

void LooseRoot::LoadResources(ResourceKind kind, Diagnostics& faults) {
  const auto load = [&](ResourceFile file, bool map) {
    const FileRecord* record = index_.Find(file);
    if (record == nullptr) return Bytes();
    const absl::StatusOr<Bytes> bytes = ReadListed(record->path, map);
    absl::Status status = CheckListed(bytes, record->size, record->digest);
    if (status.ok() && !map && bytes->size() % RowSize(kind) != 0)
      status = ContentError(
          "table-size", Cat("the table is not a whole number of ", RowSize(kind), "-byte rows"));
    if (!status.ok()) faults.push_back(ToDiagnostic(status, record->path));
    return bytes.value_or(Bytes());
  };
  // Tables are patched in place once the lock is gone, so they are copied. Payloads never change.
  tables_[kind] = load(TableFile(kind), false);
  data_[kind] = load(DataFile(kind), true);
}

absl::StatusOr<Bytes> LooseRoot::ReadListed(const std::string& path, bool map) const {
  const absl::Status missing = ContentError("file-missing", "the file is missing");
  const absl::StatusOr<File> file = folder_.OpenBelow(path);
  if (!file.ok()) return absl::IsNotFound(file.status()) ? missing : file.status();
  const absl::StatusOr<Bytes> bytes = map ? file->Map() : Copy(*file);
  if (absl::IsNotFound(bytes.status())) return missing;
  return bytes;
}

Diagnostic LooseRoot::Locate(Diagnostic fault) const {
  fault.source = JoinPath(name(), fault.source);
  fault.message += Cat(" (root ", name(), ", index version ",
                       index_.version ? Cat(*index_.version) : "unknown", ")");
  return fault;
}

const IndexEntry* LooseRoot::EntryOf(const AssetKey& key) const {
  const auto found = positions_.find(key);
  return found == positions_.end() ? nullptr : &index_.entries[found->second];
}

std::vector<IndexEntry>::const_iterator LooseRoot::LowerBound(const std::string& path) const {
  return std::partition_point(index_.entries.begin(), index_.entries.end(),
                              [&](const IndexEntry& entry) { return entry.path.str() < path; });
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> LooseRoot::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<AssetInfo>> found;
  for (const std::string& name : names) {
    const IndexEntry* entry = nullptr;
    if (const auto key = AssetKey::Parse(name)) {
      entry = EntryOf(*key);
    } else if (const auto at = LowerBound(ToNfc(name));
               at != index_.entries.end() && at->path.str() == ToNfc(name)) {
      entry = &*at;
    }
    found.push_back(entry == nullptr ? std::nullopt : std::optional(InfoOf(*entry)));
  }
  return found;
}

absl::StatusOr<Listing> LooseRoot::List(const ListQuery& query) const {
  return ListSorted(query, [&](const std::string& from, size_t limit) {
    std::vector<AssetInfo> assets;
    for (auto at = LowerBound(from); at != index_.entries.end() && assets.size() < limit; ++at)
      assets.push_back(InfoOf(*at));
    return assets;
  });
}

absl::StatusOr<Bytes> LooseRoot::ReadDescriptor(const AssetKey& key) const {
  const IndexEntry* entry = EntryOf(key);
  if (entry == nullptr)
    return absl::NotFoundError(Cat("no asset ", key.ToString(), " in ", name()));
  return ReadListed(entry->descriptor_path, false);
}

absl::StatusOr<ResourceRow> LooseRoot::ReadRow(const RowId& row) const {
  if (row.index >= RowCount(row.kind))
    return absl::NotFoundError(Cat("no ", row.ToString(), " in ", name()));
  const size_t size = RowSize(row.kind);
  return DecodeRow(row.kind, tables_[row.kind].view().substr(row.index * size, size));
}

absl::StatusOr<Bytes> LooseRoot::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  const Bytes& data = data_[row.kind];
  if (!Fits(fields.offset, fields.size, data.size())) {
    return ContentError("row-range",
                        Cat("its ", fields.size, " bytes at offset ", fields.offset,
                            " lie outside the ", data.size(), " bytes of ", DataPath(row.kind)));
  }
  return data.Slice(fields.offset, fields.size);
}

std::string LooseRoot::DescriptorFile(const AssetInfo& asset) const {
  const IndexEntry* entry = EntryOf(asset.key);
  return entry == nullptr ? Container::DescriptorFile(asset) : entry->descriptor_path;
}

}  // namespace content
