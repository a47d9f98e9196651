#include "cooker/jobs/result_store.h"

#include <algorithm>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

// Part of every name, so that files of another layout are never found.
constexpr uint32_t kStoreVersion = 1;
constexpr size_t kMostInputLists = 8;
constexpr uint64_t kBlockSize = 4096;

// A file starts with the size and hash of its head, then the head. Payloads follow.
constexpr size_t kPreambleSize = 24;
std::string Preamble(std::string_view head) {
  return Serialize(uint64_t{head.size()}, HashBytes(head));
}

Hash128 ResultId(const Job& job, const RecordedInputs& inputs) {
  return HashBytes(Serialize(kStoreVersion, job, inputs));
}
Hash128 InputListsId(const Job& job) { return HashBytes(Serialize(kStoreVersion, job)); }

Hash128 PayloadIdentity(const ResourceRow& row, std::string_view bytes) {
  return HashBytes(Serialize(RowIdentity(row), HashBytes(bytes)));
}

}  // namespace

std::string ResultStore::PathOf(const Hash128& id) const {
  const std::string name = id.ToHex();
  return Cat(folder_, "/", name.substr(0, 1), "/", name);
}

std::optional<std::string> ResultStore::ReadHead(const Hash128& id) const {
  const absl::StatusOr<File> file = File::Open(PathOf(id), File::Mode::kRead);
  if (!file.ok()) return std::nullopt;
  const std::string preamble = file->ReadAt(0, kPreambleSize).value_or("");
  if (preamble.size() < kPreambleSize ||
      LoadAt<uint64_t>(preamble, 0) > file->Stat().value_or(FileStat{}).size)
    return std::nullopt;
  std::string head = file->ReadAt(kPreambleSize, LoadAt<uint64_t>(preamble, 0)).value_or("");
  return Preamble(head) == preamble ? std::optional(std::move(head)) : std::nullopt;
}

std::vector<std::vector<std::string>> ResultStore::InputLists(const Job& job) const {
  using Lists = std::vector<std::vector<std::string>>;
  return Deserialize<Lists>(ReadHead(InputListsId(job)).value_or("")).value_or(Lists{});
}

std::optional<JobResult> ResultStore::Find(const Job& job, const HashInput& hash_input) const {
  const auto find_with = [&](const std::vector<std::string>& names) -> std::optional<JobResult> {
    RecordedInputs inputs;
    for (const std::string& name : names) inputs[name] = hash_input(name);
    const Hash128 id = ResultId(job, inputs);
    std::optional<JobResult> result = Deserialize<JobResult>(ReadHead(id).value_or(""));
    return result && result->id == id ? std::move(result) : std::nullopt;
  };
  if (auto result = find_with({})) return result;
  for (const auto& names : InputLists(job)) {
    if (auto result = find_with(names)) return result;
  }
  return std::nullopt;
}

absl::StatusOr<JobResult> ResultStore::Save(const Job& job, const RecordedInputs& inputs,
                                            const ImportResult& imported) {
  JobResult result{.id = ResultId(job, inputs),
                   .inputs = inputs,
                   .products = imported.products,
                   .images = imported.images,
                   .nodes = imported.nodes,
                   .diagnostics = imported.diagnostics};
  for (const std::string& image : imported.embedded) {
    const Hash128 hash = result.embedded.emplace_back(HashBytes(image));
    if (!ReadBlob(hash)) RETURN_IF_ERROR(Write(hash, {image}));
  }
  std::vector<std::string_view> pieces(1);
  uint64_t offset = 0;
  for (const Payload& payload : imported.payloads) {
    result.payloads.push_back({payload.row, PayloadIdentity(payload.row, payload.bytes), offset});
    pieces.emplace_back(payload.bytes);
    offset += payload.bytes.size();
  }
  std::string head = Serialize(result);
  pieces[0] = head.insert(0, Preamble(head));
  RETURN_IF_ERROR(Write(result.id, pieces));
  if (inputs.empty()) return result;

  std::vector<std::string> names;
  for (const auto& [name, hash] : inputs) names.push_back(name);
  auto lists = InputLists(job);
  if (std::count(lists.begin(), lists.end(), names) > 0) return result;
  lists.insert(lists.begin(), names);
  lists.resize(std::min(lists.size(), kMostInputLists));
  head = Serialize(lists);
  RETURN_IF_ERROR(Write(InputListsId(job), {Preamble(head) + head}));
  return result;
}

absl::Status ResultStore::Write(const Hash128& id, const std::vector<std::string_view>& pieces) {
  const std::string path = PathOf(id);
  const std::string temporary = Cat(path, ".", next_temporary_++);
  absl::StatusOr<File> file = File::Open(temporary, File::Mode::kTruncate);
  if (absl::IsNotFound(file.status()) && MakeFolders(DirName(path)).ok())
    file = File::Open(temporary, File::Mode::kTruncate);
  absl::Status status = file.status();
  uint64_t size = 0;
  for (const std::string_view piece : pieces) {
    if (status.ok()) status = file->WriteAt(std::exchange(size, size + piece.size()), piece);
  }
  if (status.ok()) status = Rename(temporary, path, RenameMode::kReplace);
  if (!status.ok()) RemoveFile(temporary).IgnoreError();
  growth_ += AlignUp(size, kBlockSize);
  return status;
}

std::optional<std::string> ResultStore::ReadPayload(const Hash128& result,
                                                    const StoredPayload& payload) const {
  const absl::StatusOr<File> file = File::Open(PathOf(result), File::Mode::kRead);
  if (!file.ok()) return std::nullopt;
  const uint64_t head_size =
      Deserialize<uint64_t>(file->ReadAt(0, sizeof(uint64_t)).value_or("")).value_or(0);
  std::string bytes =
      file->ReadAt(kPreambleSize + head_size + payload.offset, payload.row.size).value_or("");
  return PayloadIdentity(payload.row, bytes) == payload.identity ? std::optional(std::move(bytes))
                                                                 : std::nullopt;
}

std::optional<std::string> ResultStore::ReadBlob(const Hash128& hash) const {
  absl::StatusOr<std::string> bytes = ReadFile(PathOf(hash));
  return bytes.ok() && HashBytes(*bytes) == hash ? std::optional(*std::move(bytes)) : std::nullopt;
}

void ResultStore::Discard(const Hash128& id) const { RemoveFile(PathOf(id)).IgnoreError(); }
void ResultStore::Release(const Hash128& id) const { Touch(PathOf(id)).IgnoreError(); }

std::vector<Hash128> ResultStore::FilesOf(const Job& job, const JobResult& result) {
  std::vector<Hash128> files = result.embedded;
  files.push_back(result.id);
  if (!result.inputs.empty()) files.push_back(InputListsId(job));
  return files;
}

absl::StatusOr<ResultStore::Collected> ResultStore::Collect(const std::set<Hash128>& used,
                                                            uint64_t keep, bool dry_run) const {
  std::set<std::string> used_names;
  for (const Hash128& id : used) used_names.insert(id.ToHex());
  std::vector<FolderEntry> unused;
  for (const FolderEntry& shard : ListFolder(folder_).value_or(std::vector<FolderEntry>())) {
    const std::string folder = JoinPath(folder_, shard.name);
    for (const FolderEntry& entry : ListFolder(folder).value_or(std::vector<FolderEntry>())) {
      if (!used_names.contains(entry.name))
        unused.push_back({JoinPath(folder, entry.name), entry.stat});
    }
  }
  std::sort(unused.begin(), unused.end(), [](const FolderEntry& a, const FolderEntry& b) {
    return a.stat.mtime_ns > b.stat.mtime_ns;
  });
  Collected collected;
  for (const FolderEntry& file : unused) {
    const uint64_t size = AlignUp(std::max<uint64_t>(file.stat.size, 1), kBlockSize);
    if (collected.freed == 0 && collected.unused + size <= keep) {
      collected.unused += size;
    } else {
      if (!dry_run) RETURN_IF_ERROR(RemoveTree(file.name));
      collected.freed += size;
    }
  }
  return collected;
}

}  // namespace content
