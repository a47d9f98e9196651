#include "container/loose_root.h"

#include <algorithm>

#include "base/archive.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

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

absl::StatusOr<Bytes> Copy(const HeldFolder& folder, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, folder.Read(path));
  return Bytes(std::move(bytes));
}

}  // namespace

absl::StatusOr<std::unique_ptr<LooseRoot>> LooseRoot::Mount(const std::string& path) {
  Diagnostics faults;
  ASSIGN_OR_RETURN(std::unique_ptr<LooseRoot> root, Examine(path, faults));
  RETURN_IF_ERROR(FirstFault(faults));
  return root;
}

absl::StatusOr<std::unique_ptr<LooseRoot>> LooseRoot::Examine(const std::string& path,
                                                              Diagnostics& faults) {
  ASSIGN_OR_RETURN(HeldFolder folder, HeldFolder::Open(path));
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
  std::vector<AssetInfo> assets;
  for (const IndexEntry& entry : index_.entries) {
    assets.push_back({entry.path, entry.key, entry.type, entry.size});
    const absl::Status status =
        CheckListed(ReadListed(entry.descriptor_path, false), entry.size, entry.digest);
    if (!status.ok()) faults.push_back(ToDiagnostic(status, entry.descriptor_path));
  }
  SetAssets(std::move(assets));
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
  SetTable(kind, {load(TableFile(kind), false), load(DataFile(kind), true)});
}

absl::StatusOr<Bytes> LooseRoot::ReadListed(const std::string& path, bool map) const {
  const absl::StatusOr<Bytes> bytes = map ? folder_.Map(path) : Copy(folder_, path);
  if (absl::IsNotFound(bytes.status())) return ContentError("file-missing", "the file is missing");
  return bytes;
}

Diagnostic LooseRoot::Locate(Diagnostic fault) const {
  fault.source = JoinPath(name(), fault.source);
  fault.message += Cat(" (root ", name(), ", index version ",
                       index_.version ? Cat(*index_.version) : "unknown", ")");
  return fault;
}

absl::StatusOr<Bytes> LooseRoot::ReadDescriptor(const AssetKey& key) const {
  ASSIGN_OR_RETURN(const size_t position, PositionOf(key));
  const IndexEntry& entry = index_.entries[position];
  const absl::StatusOr<Bytes> bytes = ReadListed(entry.descriptor_path, false);
  if (bytes.ok() && !folder_.is_locked() && !CheckListed(bytes, entry.size, entry.digest).ok())
    return absl::DataLossError(
        Cat(JoinPath(name(), entry.descriptor_path), " has changed since its root was mounted"));
  return bytes;
}

std::string LooseRoot::DescriptorFile(const AssetInfo& asset) const {
  const absl::StatusOr<size_t> position = PositionOf(asset.key);
  return position.ok() ? index_.entries[*position].descriptor_path
                       : Container::DescriptorFile(asset);
}

}  // namespace content
