#include "cooker/publish/payload_file.h"

#include <algorithm>

#include "base/path.h"
#include "base/status.h"

namespace content {
namespace {

// The file is sparse, so room ahead costs no disk, and it keeps compaction's cost in proportion.
constexpr uint64_t kLeastCapacity = uint64_t{4} << 20;
constexpr uint64_t kGrowth = 3;

absl::Status WriteStream(const File& file, uint64_t offset,
                         const std::function<absl::Status(const ChunkSink&)>& stream) {
  uint64_t end = offset;
  RETURN_IF_ERROR(stream([&](std::string_view chunk) {
    return file.WriteAt(std::exchange(end, end + chunk.size()), chunk);
  }));
  // Whole steps only, so that no page is written twice.
  constexpr uint64_t kStep = 4 << 20;
  const uint64_t from = offset / kStep * kStep;
  if (const uint64_t to = end / kStep * kStep; to > from) file.StartSync(from, to - from);
  return absl::OkStatus();
}

}  // namespace

void PayloadCopy::Run(const ReadStored& read) {
  status = WriteStream(*file, offset, [&](const ChunkSink& sink) { return read(source, sink); });
}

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
  if (written_ || copies_out_ > 0) return true;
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

uint64_t PayloadFile::TakeRoom(uint64_t size) {
  const uint64_t offset = AlignUp(state_.used, PayloadAlignment(kind_));
  state_.used = offset + size;
  written_ = true;
  return offset;
}

absl::Status PayloadFile::Reserve(RootTable& table, const std::vector<PayloadSource>& sources,
                                  std::vector<PayloadCopy>& copies) {
  if (sources.empty()) return absl::OkStatus();
  uint64_t end = state_.used;
  for (const PayloadSource& source : sources)
    end = AlignUp(end, PayloadAlignment(kind_)) + source.payload.row.size;
  if (file_ == nullptr || (state_.capacity != 0 && end > state_.capacity))
    RETURN_IF_ERROR(Compact(table));
  for (const PayloadSource& source : sources)
    copies.push_back({source, file_, TakeRoom(source.payload.row.size)});
  copies_out_ += sources.size();
  return absl::OkStatus();
}

// The room of a copy that gets no row is left as a gap.
std::optional<RowId> PayloadFile::Add(RootTable& table, const PayloadCopy& copy) {
  if (copy.file != file_) return std::nullopt;
  --copies_out_;
  written_ = true;
  if (!copy.status.ok()) return std::nullopt;
  RowRecord record{.identity = copy.source.payload.identity, .row = copy.source.payload.row};
  record.row.offset = copy.offset;
  const std::optional<uint32_t> freed = table.TakeFreeRow(kind_);
  record.index = freed ? *freed : state_.row_count++;
  state_.live += AlignUp(record.row.size, PayloadAlignment(kind_));
  table.AddRow(record);
  return record.id();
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
  RETURN_IF_ERROR(MakeFolders(folder_, DirName(DirName(folder_))));
  ASSIGN_OR_RETURN(File file, File::Open(path(), File::Mode::kTruncate));
  file_ = std::make_shared<const File>(std::move(file));
  copies_out_ = 0;
  const std::string& zero = RowZero(kind_).bytes;
  RETURN_IF_ERROR(file_->WriteAt(TakeRoom(zero.size()), zero));
  for (RowRecord& record : table.AllRows(kind_)) {
    const uint64_t from = std::exchange(record.row.offset, TakeRoom(record.row.size));
    RETURN_IF_ERROR(WriteStream(*file_, record.row.offset, [&](const ChunkSink& sink) {
      return old->Stream(from, record.row.size, sink);
    }));
    table.KillRow(record.id());
    table.AddRow(record);
  }
  return absl::OkStatus();
}

absl::Status PayloadFile::Seal(RootTable& table, std::set<std::string>& unsynced) {
  if (file_ == nullptr || (copies_out_ == 0 && state_.used > 2 * state_.live + kLeastCapacity))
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
  copies_out_ = 0;
  file_ = nullptr;
  written_ = false;
}

}  // namespace content
