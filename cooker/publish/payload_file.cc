#include "cooker/publish/payload_file.h"

#include <algorithm>

#include "base/path.h"
#include "base/status.h"

namespace content {
namespace {

// The file is sparse, so room ahead costs no disk, and it keeps compaction's cost in proportion.
constexpr uint64_t kLeastCapacity = uint64_t{4} << 20;
constexpr uint64_t kGrowth = 3;

}  // namespace

std::string PayloadFile::path() const { return JoinPath(folder_, state_.file); }

absl::Status PayloadFile::Open() {
  if (state_.file.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(File file, File::Open(path(), File::Mode::kUpdate));
  file_ = std::make_shared<const File>(std::move(file));
  return absl::OkStatus();
}

bool PayloadFile::IsSound(const RootTable& table) {
  if (state_.file.empty()) return true;
  const FileStat named = Stat(path()).value_or(FileStat{});
  if (file_ == nullptr || !named.IsSameFile(file_->Stat().value_or(FileStat{}))) return false;
  if (written_) return true;
  if (named.size != state_.capacity) return false;
  if (named.mtime_ns == state_.mtime_ns) return true;
  std::vector<RowRecord> rows = table.AllRows(kind_);
  if (kind_ == ResourceKind::kTexture) rows.push_back({.row = RowZero(kind_).row});
  for (const RowRecord& record : rows) {
    Hasher hasher;
    if (!file_->Stream(record.row.offset, record.row.size, hasher.Sink()).ok() ||
        hasher.Finish64() != record.row.hash)
      return false;
  }
  state_.mtime_ns = named.mtime_ns;
  return true;
}

absl::StatusOr<uint64_t> PayloadFile::Append(const StreamBytes& stream) {
  const uint64_t offset = AlignUp(state_.used, PayloadAlignment(kind_));
  written_ = true;
  // What a stream gave before it failed is left as a gap.
  state_.used = offset;
  RETURN_IF_ERROR(stream([&](std::string_view chunk) {
    const uint64_t at = std::exchange(state_.used, state_.used + chunk.size());
    return bulk_ != nullptr ? bulk_->Write(at, chunk) : file_->WriteAt(at, chunk);
  }));
  // Whole steps only, so that no page is written twice.
  constexpr uint64_t kStep = 4 << 20;
  const uint64_t from = offset / kStep * kStep;
  if (const uint64_t to = state_.used / kStep * kStep; to > from) file_->StartSync(from, to - from);
  return offset;
}

absl::Status PayloadFile::FinishWrites() {
  const std::unique_ptr<BulkWriter> bulk = std::move(bulk_);
  return bulk == nullptr ? absl::OkStatus() : bulk->Finish();
}

absl::Status PayloadFile::Add(RootTable& table, const StoredPayload& payload,
                              const StreamBytes& stream) {
  const ResourceRow& row = payload.row;
  const bool full = state_.capacity != 0 &&
                    !Fits(AlignUp(state_.used, PayloadAlignment(kind_)), row.size, state_.capacity);
  const bool is_first = file_ == nullptr;
  if (is_first || full) RETURN_IF_ERROR(Compact(table));
  if (is_first) bulk_ = std::make_unique<BulkWriter>(file_);
  RowRecord record{.identity = payload.identity, .row = row, .apart = payload.apart};
  ASSIGN_OR_RETURN(record.row.offset, Append(stream));
  const std::optional<uint32_t> freed = table.TakeFreeRow(kind_);
  record.index = freed ? *freed : state_.row_count++;
  state_.live += AlignUp(row.size, PayloadAlignment(kind_));
  table.AddRow(record);
  return absl::OkStatus();
}

void PayloadFile::Remove(RootTable& table, const RowRecord& row) {
  table.KillRow(row.id());
  table.FreeRow(row.id());
  state_.live -= AlignUp(row.row.size, PayloadAlignment(kind_));
}

absl::Status PayloadFile::Compact(RootTable& table) {
  const std::shared_ptr<const File> old = file_;
  state_.file = UniqueName(".data");
  state_.used = state_.capacity = 0;
  state_.since = root_.generation.Next();
  RETURN_IF_ERROR(MakeFolders(folder_));
  ASSIGN_OR_RETURN(File file, File::Open(path(), File::Mode::kTruncate));
  file_ = std::make_shared<const File>(std::move(file));
  RETURN_IF_ERROR(
      Append([&](const ChunkSink& sink) { return sink(RowZero(kind_).bytes); }).status());
  for (RowRecord& record : table.AllRows(kind_)) {
    ASSIGN_OR_RETURN(record.row.offset, Append([&](const ChunkSink& sink) {
                       return old->Stream(record.row.offset, record.row.size, sink);
                     }));
    table.KillRow(record.id());
    table.AddRow(record);
  }
  return absl::OkStatus();
}

absl::Status PayloadFile::Seal(RootTable& table, std::set<std::string>& unsynced) {
  if (file_ == nullptr || state_.used > 2 * state_.live + kLeastCapacity)
    RETURN_IF_ERROR(Compact(table));
  if (state_.capacity == 0) {
    state_.capacity = std::max(kLeastCapacity, kGrowth * state_.used);
    RETURN_IF_ERROR(file_->Resize(state_.capacity));
    unsynced.insert(folder_);
  }
  if (!std::exchange(written_, false)) return absl::OkStatus();
  unsynced.insert(path());
  ASSIGN_OR_RETURN(const FileStat stat, file_->Stat());
  state_.mtime_ns = stat.mtime_ns;
  return absl::OkStatus();
}

void PayloadFile::Clear() {
  state_ = {};
  bulk_ = nullptr;
  file_ = nullptr;
  written_ = false;
}

}  // namespace content
