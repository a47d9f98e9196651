#include "cooker/publish/stage_writer.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "cooker/publish/root_editor.h"

namespace content {
namespace {

// Past this many changes, one write of the whole file is quicker than a write for each.
constexpr size_t kMostPatches = 512;

// Collects writes to one file, to make them one by one or as a whole new file.
class Patch {
 public:
  void Put(uint64_t offset, std::string bytes) { pieces_.emplace_back(offset, std::move(bytes)); }

  absl::Status Write(const std::string& path, uint64_t size, bool whole) const {
    if (whole) {
      std::string bytes(size, '\0');
      for (const auto& [offset, piece] : pieces_) bytes.replace(offset, piece.size(), piece);
      return WriteFile(path, bytes);
    }
    ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kUpdate));
    for (const auto& [offset, piece] : pieces_) RETURN_IF_ERROR(file.WriteAt(offset, piece));
    return absl::OkStatus();
  }

 private:
  std::vector<std::pair<uint64_t, std::string>> pieces_;
};

class StageWriter {
 public:
  StageWriter(const StagePlan& plan, const RootTable& table, const RootState& state,
              std::set<std::string>& unsynced)
      : plan_(plan), table_(table), state_(state), unsynced_(unsynced) {}

  absl::Status Write() {
    if (is_new()) RETURN_IF_ERROR(MakeFolder(PathOf("resources")));
    const std::vector<AssetRecord> removed =
        is_new() ? std::vector<AssetRecord>() : table_.RemovedSince(plan_.holds);
    for (const AssetRecord& asset : removed) RETURN_IF_ERROR(RemoveDescriptor(asset));
    std::vector<AssetRecord> touched = table_.TouchedSince(plan_.holds);
    for (const AssetRecord& asset : touched) {
      if (asset.born > plan_.holds) RETURN_IF_ERROR(PutDescriptor(asset));
    }
    for (const ResourceKind kind : kResourceKinds) RETURN_IF_ERROR(WriteResources(kind));
    const bool whole =
        state_.index_since > plan_.holds || touched.size() + removed.size() > kMostPatches;
    if (whole && !is_new()) touched = table_.TouchedSince({});
    return WriteIndex(touched, removed.size(), whole);
  }

 private:
  bool is_new() const { return plan_.holds == Generation{}; }
  std::string PathOf(std::string_view file) const { return JoinPath(plan_.folder, file); }

  absl::Status MakeFolder(const std::string& folder) {
    if (!folders_.insert(folder).second || (!is_new() && Exists(folder))) return absl::OkStatus();
    if (folder != plan_.folder) RETURN_IF_ERROR(MakeFolder(DirName(folder)));
    unsynced_.insert({folder, DirName(folder)});
    return MakeFolders(folder);
  }

  absl::Status RemoveDescriptor(const AssetRecord& asset) {
    const std::string path = PathOf(asset.path.DescriptorPath());
    RETURN_IF_ERROR(RemoveFile(path));
    std::string folder = DirName(path);
    for (; folder != plan_.folder && RemoveEmptyFolder(folder); folder = DirName(folder))
      unsynced_.erase(folder);
    unsynced_.insert(folder);
    return absl::OkStatus();
  }

  absl::Status PutDescriptor(const AssetRecord& asset) {
    const std::string path = PathOf(asset.path.DescriptorPath());
    RETURN_IF_ERROR(MakeFolder(DirName(path)));
    if (!is_new()) RETURN_IF_ERROR(RemoveFile(path));
    unsynced_.insert(DirName(path));
    if (!plan_.live_folder.empty() && asset.born <= plan_.live &&
        MakeHardLink(JoinPath(plan_.live_folder, asset.path.DescriptorPath()), path).ok())
      return absl::OkStatus();
    unsynced_.insert(path);
    return WriteFile(path, table_.Descriptor(asset).value_or(""));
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
    const bool whole = other_file || changed.size() > kMostPatches;
    Patch patch;
    if (whole) {
      std::string freed;
      for (uint32_t index = 0; index < data.row_count; ++index)
        freed += EncodeRow(RowZero(kind).row);
      patch.Put(0, std::move(freed));
      for (const RowRecord& row : table_.AllRows(kind))
        patch.Put(row.index * size, EncodeRow(row.row));
    } else {
      for (const RowId& id : changed)
        patch.Put(id.index * size,
                  EncodeRow(table_.FindRow(id).value_or(RowRecord{.row = RowZero(kind).row}).row));
    }
    unsynced_.insert(PathOf(TablePath(kind)));
    return patch.Write(PathOf(TablePath(kind)), data.row_count * size, whole);
  }

  absl::Status WriteIndex(const std::vector<AssetRecord>& assets, size_t removed, bool whole) {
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

    Patch patch;
    patch.Put(0, EncodeIndexHeader(header) + file_strings);
    for (const AssetRecord& asset : assets) {
      const IndexEntry entry = EntryOf(asset);
      const auto strings = static_cast<uint32_t>(file_strings.size() + asset.strings);
      patch.Put(kIndexHeaderSize + strings, EncodeEntryStrings(entry));
      patch.Put(header.entries_offset + asset.slot * kIndexEntrySize,
                EncodeIndexEntry(entry, strings));
    }
    const size_t vacated = std::min<size_t>(removed, state_.slot_capacity - state_.asset_count);
    patch.Put(header.entries_offset + state_.asset_count * kIndexEntrySize,
              std::string(vacated * kIndexEntrySize, '\0'));
    patch.Put(header.files_offset, EncodeFileRecords(files));
    unsynced_.insert(PathOf(kIndexFileName));
    return patch.Write(PathOf(kIndexFileName), header.files_offset + files.size() * kFileRecordSize,
                       whole);
  }

  const StagePlan& plan_;
  const RootTable& table_;
  const RootState& state_;
  std::set<std::string>& unsynced_;
  std::set<std::string> folders_;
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
