#include "cooker/jobs/result_store.h"

#include <algorithm>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "format/game_data.h"

namespace content {
namespace {

// Part of every name, so that files of another layout are never found.
constexpr uint32_t kStoreVersion = 3;
constexpr size_t kMostInputLists = 8;
constexpr uint64_t kBlockSize = 4096;
constexpr size_t kMostJoined = 256 << 10;

// A file starts with the size and hash of its head, then the head. Payloads follow.
constexpr size_t kPreambleSize = 24;
std::string Preamble(std::string_view head) {
  return Serialize(uint64_t{head.size()}, HashBytes(head));
}

Hash128 ResultId(const Job& job, const RecordedInputs& inputs) {
  return HashBytes(Serialize(kStoreVersion, job, inputs));
}
Hash128 InputListsId(const Job& job) { return HashBytes(Serialize(kStoreVersion, job)); }

Hash128 PayloadIdentity(const ResourceRow& row, const Hash128& bytes) {
  return HashBytes(Serialize(RowIdentity(row), bytes));
}

// A head's size does not depend on the numbers in it, so it is written after its payloads. Small
// pieces are joined, and a small result takes one write.
class ResultWriter {
 public:
  ResultWriter(const File& file, const JobResult& draft)
      : file_(file), start_(kPreambleSize + Serialize(draft).size()), pending_(start_, '\0') {}

  uint64_t size() const { return written_ + pending_.size(); }
  uint64_t payload_bytes() const { return size() - start_; }

  absl::Status Add(std::string_view chunk) {
    if (pending_.size() + chunk.size() < kMostJoined) {
      pending_ += chunk;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(Append(std::exchange(pending_, {})));
    return Append(chunk);
  }

  absl::Status Finish(const JobResult& result) {
    std::string head = Serialize(result);
    head.insert(0, Preamble(head));
    CHECK(head.size() == start_);
    if (written_ == 0) {
      pending_.replace(0, start_, head);
    } else {
      RETURN_IF_ERROR(file_.WriteAt(0, head));
    }
    RETURN_IF_ERROR(Append(std::exchange(pending_, {})));
    // It needs no sync, but a large publish syncs the whole file system.
    if (written_ > kMostJoined) file_.StartSync(0, written_);
    return absl::OkStatus();
  }

 private:
  absl::Status Append(std::string_view bytes) {
    return file_.WriteAt(std::exchange(written_, written_ + bytes.size()), bytes);
  }

  const File& file_;
  const uint64_t start_;
  uint64_t written_ = 0;
  std::string pending_;
};

}  // namespace

ResultStore::Hold::~Hold() {
  const std::lock_guard lock(store_.mutex_);
  for (const std::string& name : names_) {
    if (--store_.held_[name] == 0) store_.held_.erase(name);
  }
}

void ResultStore::Hold::Add(const Hash128& id) {
  const std::lock_guard lock(store_.mutex_);
  ++store_.held_[names_.emplace_back(id.ToHex())];
}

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

std::optional<JobResult> ResultStore::Read(const Hash128& id) const {
  std::optional<JobResult> result = Deserialize<JobResult>(ReadHead(id).value_or(""));
  return result && result->id == id ? std::move(result) : std::nullopt;
}

std::optional<JobResult> ResultStore::Find(const Job& job, const HashInput& hash_input,
                                           Hold& hold) const {
  const auto find_with = [&](const std::vector<std::string>& names) -> std::optional<JobResult> {
    RecordedInputs inputs;
    for (const std::string& name : names) inputs[name] = hash_input(name);
    const Hash128 id = ResultId(job, inputs);
    hold.Add(id);
    std::optional<JobResult> result = Read(id);
    if (!result) return std::nullopt;
    for (const Hash128& file : FilesOf(job, *result)) hold.Add(file);
    return result;
  };
  if (auto result = find_with({})) return result;
  for (const auto& names : InputLists(job)) {
    if (auto result = find_with(names)) return result;
  }
  return std::nullopt;
}

absl::StatusOr<JobResult> ResultStore::Save(const Job& job, const RecordedInputs& inputs,
                                            const ImportResult& imported, Hold& hold,
                                            const ReadPayload& read_payload) {
  JobResult result{.id = ResultId(job, inputs),
                   .inputs = inputs,
                   .products = imported.products,
                   .images = imported.images,
                   .nodes = imported.nodes,
                   .references = imported.references,
                   .findings = imported.findings,
                   .diagnostics = imported.diagnostics};
  for (const std::string& image : imported.embedded) {
    const Hash128 hash = result.embedded.emplace_back(HashBytes(image));
    hold.Add(hash);
    if (!ReadBlob(hash)) RETURN_IF_ERROR(Write(hash, image, hold));
  }
  result.payloads.resize(imported.payloads.size());
  RETURN_IF_ERROR(Write(
      result.id,
      [&](const File& file) -> absl::StatusOr<Hash128> {
        ResultWriter writer(file, result);
        for (size_t i = 0; i < imported.payloads.size(); ++i) {
          const Payload& payload = imported.payloads[i];
          const uint64_t offset = writer.payload_bytes();
          Hasher hasher;
          const ChunkSink sink =
              hasher.Sink([&](std::string_view chunk) { return writer.Add(chunk); });
          RETURN_IF_ERROR(read_payload ? read_payload(payload, sink) : sink(payload.bytes));
          result.payloads[i] = {payload.row, PayloadIdentity(payload.row, hasher.Finish()), offset};
        }
        RETURN_IF_ERROR(writer.Finish(result));
        growth_ += AlignUp(writer.size(), kBlockSize);
        return result.id;
      },
      hold));
  RETURN_IF_ERROR(RememberInputs(job, inputs, hold));
  return result;
}

absl::StatusOr<JobResult> ResultStore::SaveFile(Job& job, const RecordedInputs& inputs,
                                                const std::string& path,
                                                const Diagnostics& diagnostics, Hold& hold,
                                                bool is_source) {
  ASSIGN_OR_RETURN(const File source, File::Open(path, File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, source.Stat());
  if (stat.size > kMaxSourceSize)
    return absl::OutOfRangeError("it is past the limit of 2 GiB; split it");
  JobResult result{.inputs = inputs,
                   .products = {{.descriptor = EncodeRawAsset({{.rows = {{}}}})}},
                   .payloads = {{{.usage = BufferUsage::kStorage}}},
                   .diagnostics = diagnostics};
  RETURN_IF_ERROR(Write(
      job.source,
      [&](const File& file) -> absl::StatusOr<Hash128> {
        ResultWriter writer(file, result);
        Hasher hasher;
        RETURN_IF_ERROR(source.Stream(
            0, stat.size, hasher.Sink([&](std::string_view chunk) { return writer.Add(chunk); })));
        ResourceRow& row = result.payloads[0].row;
        row.size = writer.payload_bytes();
        if (is_source) job.source = hasher.Finish();
        row.hash = hasher.Finish64();
        result.payloads[0].identity = PayloadIdentity(row, hasher.Finish());
        result.products[0].descriptor = EncodeRawAsset({{.rows = {{}}}, row.size});
        result.id = ResultId(job, inputs);
        RETURN_IF_ERROR(writer.Finish(result));
        growth_ += AlignUp(writer.size(), kBlockSize);
        return result.id;
      },
      hold));
  RETURN_IF_ERROR(RememberInputs(job, inputs, hold));
  return result;
}

absl::StatusOr<Hash128> ResultStore::SaveBlob(const std::string& path, Hold& hold) {
  ASSIGN_OR_RETURN(const Hash128 hash, HashFile(path));
  hold.Add(hash);
  if (HashFile(PathOf(hash)).value_or(Hash128{}) == hash) return hash;
  ASSIGN_OR_RETURN(const File source, File::Open(path, File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, source.Stat());
  const auto copy = [&](const File& file) -> absl::StatusOr<Hash128> {
    uint64_t at = 0;
    RETURN_IF_ERROR(source.Stream(0, stat.size, [&](std::string_view chunk) {
      return file.WriteAt(std::exchange(at, at + chunk.size()), chunk);
    }));
    growth_ += AlignUp(stat.size, kBlockSize);
    return hash;
  };
  RETURN_IF_ERROR(Write(hash, copy, hold));
  return hash;
}

absl::StatusOr<JobResult> ResultStore::SaveFiles(const Job& job, const RecordedInputs& inputs,
                                                 const std::string& folder,
                                                 const std::vector<std::string>& names,
                                                 const Diagnostics& diagnostics, Hold& hold) {
  JobResult result{
      .id = ResultId(job, inputs), .inputs = inputs, .findings = names, .diagnostics = diagnostics};
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(result.embedded.emplace_back(), SaveBlob(JoinPath(folder, name), hold));
  }
  const std::string head = Serialize(result);
  RETURN_IF_ERROR(Write(result.id, Preamble(head) + head, hold));
  RETURN_IF_ERROR(RememberInputs(job, inputs, hold));
  return result;
}

absl::Status ResultStore::RememberInputs(const Job& job, const RecordedInputs& inputs, Hold& hold) {
  if (inputs.empty()) return absl::OkStatus();
  hold.Add(InputListsId(job));
  std::vector<std::string> names;
  for (const auto& [name, hash] : inputs) names.push_back(name);
  auto lists = InputLists(job);
  if (std::count(lists.begin(), lists.end(), names) > 0) return absl::OkStatus();
  lists.insert(lists.begin(), names);
  lists.resize(std::min(lists.size(), kMostInputLists));
  const std::string head = Serialize(lists);
  return Write(InputListsId(job), Preamble(head) + head, hold);
}

absl::Status ResultStore::Write(const Hash128& id, std::string_view bytes, Hold& hold) {
  const auto fill = [&](const File& file) -> absl::StatusOr<Hash128> {
    RETURN_IF_ERROR(file.WriteAt(0, bytes));
    if (bytes.size() > kMostJoined) file.StartSync(0, 0);
    growth_ += AlignUp(bytes.size(), kBlockSize);
    return id;
  };
  return Write(id, fill, hold);
}

absl::Status ResultStore::Write(const Hash128& near,
                                const std::function<absl::StatusOr<Hash128>(const File&)>& fill,
                                Hold& hold) {
  hold.Add(near);
  const std::string temporary = Cat(PathOf(near), ".", next_temporary_++);
  absl::StatusOr<File> file = File::Open(temporary, File::Mode::kTruncate);
  if (absl::IsNotFound(file.status()) && MakeFolders(DirName(temporary), DirName(folder_)).ok())
    file = File::Open(temporary, File::Mode::kTruncate);
  const absl::StatusOr<Hash128> id = file.ok() ? fill(*file) : file.status();
  absl::Status status = id.status();
  if (status.ok() && *id != near) {
    hold.Add(*id);
    status = MakeFolders(DirName(PathOf(*id)), DirName(folder_));
  }
  if (status.ok()) status = Rename(temporary, PathOf(*id), RenameMode::kReplace);
  if (!status.ok()) RemoveFile(temporary).IgnoreError();
  return status;
}

absl::Status ResultStore::StreamPayload(const Hash128& result, const StoredPayload& payload,
                                        const ChunkSink& sink) const {
  Hasher hasher;
  absl::Status passed_on;
  const absl::StatusOr<File> file = File::Open(PathOf(result), File::Mode::kRead);
  absl::Status read = file.status();
  if (read.ok()) {
    const uint64_t head_size =
        Deserialize<uint64_t>(file->ReadAt(0, sizeof(uint64_t)).value_or("")).value_or(0);
    read =
        file->Stream(kPreambleSize + head_size + payload.offset, payload.row.size,
                     hasher.Sink([&](std::string_view chunk) { return passed_on = sink(chunk); }));
  }
  RETURN_IF_ERROR(passed_on);
  return read.ok() && PayloadIdentity(payload.row, hasher.Finish()) == payload.identity
             ? absl::OkStatus()
             : absl::DataLossError("a result in the store is damaged");
}

std::optional<std::string> ResultStore::ReadBlob(const Hash128& hash) const {
  absl::StatusOr<std::string> bytes = ReadFile(PathOf(hash));
  return bytes.ok() && HashBytes(*bytes) == hash ? std::optional(*std::move(bytes)) : std::nullopt;
}

uint64_t ResultStore::SizeOfBlob(const Hash128& hash) const {
  return Stat(PathOf(hash)).value_or(FileStat{}).size;
}

void ResultStore::Discard(const Hash128& id) { RemoveFile(PathOf(id)).IgnoreError(); }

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
    // A file that is being written has a number after its name.
    const std::lock_guard lock(mutex_);
    if (held_.contains(WithoutExtension(BaseName(file.name))) ||
        (collected.freed == 0 && collected.unused + size <= keep)) {
      collected.unused += size;
    } else {
      if (!dry_run) RETURN_IF_ERROR(RemoveTree(file.name));
      collected.freed += size;
    }
  }
  return collected;
}

}  // namespace content
