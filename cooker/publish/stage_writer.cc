#include "cooker/publish/stage_writer.h"

#include "base/file_system.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/status.h"
#include "cooker/publish/root_editor.h"

namespace content {
namespace {

// Well past the count at which SyncPaths syncs the whole file system.
constexpr size_t kMostSyncedOneByOne = 1024;

// Writes to one file, joining pieces that lie together.
class Patch {
 public:
  // A `whole` file starts as zeros.
  static absl::StatusOr<Patch> Open(const std::string& path, uint64_t size, bool whole) {
    ASSIGN_OR_RETURN(File file,
                     File::Open(path, whole ? File::Mode::kTruncate : File::Mode::kUpdate));
    if (whole) RETURN_IF_ERROR(file.Resize(size));
    return Patch(std::move(file));
  }

  // The pieces of one `run` mostly follow one another.
  void Put(uint64_t offset, std::string_view bytes, size_t run = 0) {
    constexpr size_t kLongestRun = 1 << 20;
    auto& [start, pending] = runs_.at(run);
    if (offset != start + pending.size() || pending.size() > kLongestRun) Flush(run);
    if (pending.empty()) start = offset;
    pending += bytes;
  }

  absl::Status Finish() {
    for (size_t run = 0; run < runs_.size(); ++run) Flush(run);
    return status_;
  }

 private:
  explicit Patch(File file) : file_(std::move(file)) {}

  void Flush(size_t run) {
    if (status_.ok()) status_ = file_.WriteAt(runs_[run].first, runs_[run].second);
    runs_[run].second.clear();
  }

  File file_;
  std::array<std::pair<uint64_t, std::string>, 2> runs_;
  absl::Status status_;
};

class StageWriter {
 public:
  StageWriter(const StagePlan& plan, const RootTable& table, const RootState& state,
              std::set<std::string>& unsynced)
      : plan_(plan), table_(table), state_(state), unsynced_(unsynced) {}

  absl::Status Write() {
    if (is_new()) {
      RETURN_IF_ERROR(MakeFolders(PathOf("resources"), DirName(DirName(DirName(plan_.folder)))));
      unsynced_.insert({plan_.folder, DirName(plan_.folder)});
    }
    const std::vector<AssetRecord> removed =
        is_new() ? std::vector<AssetRecord>() : table_.RemovedSince(plan_.holds);
    for (const AssetRecord& asset : removed) RETURN_IF_ERROR(RemoveDescriptor(asset));
    constexpr size_t kBatch = 4096;
    absl::Status status;
    std::vector<Placed> batch;
    table_.ForEachTouched(plan_.holds, [&](const AssetRecord& asset) {
      if (!status.ok() || asset.born <= plan_.holds) return;
      batch.push_back(Place(asset));
      if (batch.size() == kBatch) status = PutDescriptors(std::exchange(batch, {}));
    });
    RETURN_IF_ERROR(status);
    RETURN_IF_ERROR(PutDescriptors(std::move(batch)));
    for (const ResourceKind kind : kResourceKinds) RETURN_IF_ERROR(WriteResources(kind));
    return WriteIndex(removed.size(), state_.index_since > plan_.holds);
  }

 private:
  bool is_new() const { return plan_.holds == Generation{}; }
  std::string PathOf(std::string_view file) const { return JoinPath(plan_.folder, file); }

  absl::Status RemoveDescriptor(const AssetRecord& asset) {
    const std::string path = PathOf(asset.path.DescriptorPath());
    RETURN_IF_ERROR(RemoveFile(path));
    std::string folder = DirName(path);
    for (; folder != plan_.folder && RemoveEmptyFolder(folder); folder = DirName(folder))
      unsynced_.erase(folder);
    unsynced_.insert(folder);
    return absl::OkStatus();
  }

  // A descriptor on its way into the stage. Without bytes it is linked from the live one.
  struct Placed {
    AssetRecord asset;
    std::string file;
    std::optional<std::string> bytes;
    absl::Status status;
  };

  Placed Place(const AssetRecord& asset) const {
    Placed placed{asset, asset.path.DescriptorPath()};
    if (plan_.live_folder.empty() || asset.born > plan_.live)
      placed.bytes = table_.Descriptor(asset).value_or("");
    return placed;
  }

  // From any thread.
  absl::Status Put(const Placed& placed) const {
    const std::string path = PathOf(placed.file);
    const auto put = [&] {
      return placed.bytes ? WriteFile(path, *placed.bytes)
                          : MakeHardLink(JoinPath(plan_.live_folder, placed.file), path);
    };
    if (!is_new()) RETURN_IF_ERROR(RemoveFile(path));
    absl::Status status = put();
    if (!absl::IsNotFound(status)) return status;
    RETURN_IF_ERROR(MakeFolders(DirName(path), plan_.folder));
    return put();
  }

  absl::Status PutDescriptors(std::vector<Placed> batch) {
    constexpr size_t kWorthAThread = 64;
    InParallel(batch.size(), kWorthAThread, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) batch[i].status = Put(batch[i]);
    });
    for (Placed& placed : batch) {
      if (!placed.status.ok() && !placed.bytes) {
        placed.bytes = table_.Descriptor(placed.asset).value_or("");
        placed.status = Put(placed);
      }
      RETURN_IF_ERROR(placed.status);
      // Past so many the whole file system is synced, and more names would only take memory.
      if (unsynced_.size() > kMostSyncedOneByOne) continue;
      if (placed.bytes) unsynced_.insert(PathOf(placed.file));
      for (std::string above = placed.file; !above.empty();)
        unsynced_.insert(PathOf(above = DirName(above)));
    }
    return absl::OkStatus();
  }

  absl::Status WriteResources(ResourceKind kind) {
    const DataState& data = state_.data[kind];
    std::vector<RowId> changed =
        is_new() ? std::vector<RowId>() : table_.RowsChangedSince(plan_.holds);
    std::erase_if(changed, [&](const RowId& id) { return id.kind != kind; });
    const bool other_file = data.since > plan_.holds;
    if (other_file) {
      RETURN_IF_ERROR(RemoveFile(PathOf(DataPath(kind))));
      RETURN_IF_ERROR(
          MakeHardLink(JoinPath(DirName(plan_.folder), data.file), PathOf(DataPath(kind))));
      unsynced_.insert(PathOf("resources"));
    } else if (changed.empty()) {
      return absl::OkStatus();
    }

    const size_t size = RowSize(kind);
    ASSIGN_OR_RETURN(Patch patch,
                     Patch::Open(PathOf(TablePath(kind)), data.row_count * size, other_file));
    const std::string freed = EncodeRow(RowZero(kind).row);
    if (other_file) {
      uint32_t next = 0;
      const auto free_up_to = [&](uint32_t end) {
        for (; next < end; ++next) patch.Put(next * size, freed);
      };
      table_.ForEachRow(kind, [&](const RowRecord& row) {
        free_up_to(row.index);
        patch.Put(next++ * size, EncodeRow(row.row));
      });
      free_up_to(data.row_count);
    } else {
      for (const RowId& id : changed) {
        const std::optional<RowRecord> row = table_.FindRow(id);
        patch.Put(id.index * size, row ? EncodeRow(row->row) : freed);
      }
    }
    unsynced_.insert(PathOf(TablePath(kind)));
    return patch.Finish();
  }

  absl::Status WriteIndex(size_t removed, bool whole) {
    const std::vector<FileRecord> files = FileRecordsOf(state_);
    const std::string file_strings = EncodeFileStrings(files);
    IndexHeader header{.content_version = kLiveContentVersion,
                       .strings_size = file_strings.size() + state_.strings_used,
                       .entry_count = state_.asset_count,
                       .file_count = static_cast<uint32_t>(files.size())};
    header.entries_offset =
        AlignUp(kIndexHeaderSize + file_strings.size() + state_.strings_capacity, 8);
    header.files_offset =
        AlignUp(header.entries_offset + state_.slot_capacity * kIndexEntrySize, 8);

    ASSIGN_OR_RETURN(Patch patch,
                     Patch::Open(PathOf(kIndexFileName),
                                 header.files_offset + files.size() * kFileRecordSize, whole));
    patch.Put(0, EncodeIndexHeader(header) + file_strings);
    table_.ForEachTouched(whole ? Generation{} : plan_.holds, [&](const AssetRecord& asset) {
      const IndexEntry entry = EntryOf(asset);
      const auto strings = static_cast<uint32_t>(file_strings.size() + asset.strings);
      patch.Put(kIndexHeaderSize + strings, EncodeEntryStrings(entry));
      patch.Put(header.entries_offset + asset.slot * kIndexEntrySize,
                EncodeIndexEntry(entry, strings), 1);
    });
    const size_t vacated = std::min<size_t>(removed, state_.slot_capacity - state_.asset_count);
    patch.Put(header.entries_offset + state_.asset_count * kIndexEntrySize,
              std::string(vacated * kIndexEntrySize, '\0'));
    patch.Put(header.files_offset, EncodeFileRecords(files));
    unsynced_.insert(PathOf(kIndexFileName));
    return patch.Finish();
  }

  const StagePlan& plan_;
  const RootTable& table_;
  const RootState& state_;
  std::set<std::string>& unsynced_;
};

}  // namespace

absl::Status WriteStage(const StagePlan& plan, const RootTable& table, const RootState& state,
                        std::set<std::string>& unsynced) {
  return StageWriter(plan, table, state, unsynced).Write();
}

Hash128 StageStamps(const std::string& folder) {
  const auto stat = [&](std::string_view file) {
    return Stat(JoinPath(folder, file)).value_or(FileStat{});
  };
  ByteWriter stamps;
  for (const std::string& file : {std::string(kIndexFileName), TablePath(ResourceKind::kBuffer),
                                  TablePath(ResourceKind::kTexture)}) {
    const FileStat found = stat(file);
    stamps(found.inode, found.size, found.mtime_ns);
  }
  for (const ResourceKind kind : kResourceKinds) stamps(stat(DataPath(kind)).inode);
  return HashBytes(stamps.Take());
}

}  // namespace content
