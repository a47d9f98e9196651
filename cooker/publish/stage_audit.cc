#include "cooker/publish/stage_audit.h"

#include <fstream>

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "format/container_index.h"

namespace content {
namespace {

// The virtual paths that a file or folder of a stage may stand for.
std::vector<std::string> VirtualPathsOf(std::string_view file) {
  constexpr std::string_view kAssets = "assets/";

  if (!file.starts_with(kAssets)) return {};
  const std::string_view rest = file.substr(kAssets.size());
  if (!rest.starts_with('_')) return {Cat("/Content/", rest)};
  return {Cat("/Content/", rest), Cat("/Content/", rest.substr(1)), Cat("/", rest.substr(1))};
}

}  // namespace

StageAudit::StageAudit(std::string folder, bool watch) : folder_(std::move(folder)) {
  if (!watch) return;
  events_.emplace(folder_);
  // Watches are shared with the sources and with the user's other programs.
  std::ifstream("/proc/sys/fs/inotify/max_user_watches") >> watch_budget_;
  watch_budget_ /= 4;
}

void StageAudit::Forget(const std::string& stage) {
  if (suspects_.erase(stage) > 0) events_->Forget(stage);
}

void StageAudit::ReadEvents() {
  for (const FolderEvent& event : events_->Read()) {
    for (auto& [stage, paths] : suspects_) {
      if (event.kind == FolderEvent::Kind::kOverflow) paths.insert("");
      if (IsWithin(event.path, stage))
        paths.insert(event.path.substr(std::min(stage.size() + 1, event.path.size())));
    }
  }
}

bool StageAudit::IsWhole(Stage& stage, const RootTable& table) {
  const int64_t started = FileClockNow();
  std::set<std::string> paths = {""};
  if (events_) {
    ReadEvents();
    if (const auto [entry, is_new] = suspects_.try_emplace(stage.name); !is_new)
      paths = std::exchange(entry->second, {});
  }
  watched_.clear();
  read_any_ = false;
  if (paths.contains("") || paths.contains("assets")) {
    if (!CheckAll(stage)) return false;
    paths.clear();
  }
  for (const std::string& file : paths) {
    for (const std::string& path : VirtualPathsOf(file)) {
      if (!CheckBelow(path, stage, table)) return false;
    }
  }
  watched_.clear();
  if (read_any_) stage.verified_ns = started;
  return true;
}

bool StageAudit::CheckAll(const Stage& stage) {
  constexpr size_t kFilesAtOnce = 2048;
  const std::string top = JoinPath(folder_, stage.name);
  const absl::StatusOr<File> file = File::Open(JoinPath(top, kIndexFileName), File::Mode::kRead);
  const Bytes bytes = file.ok() ? file->Map().value_or(Bytes()) : Bytes();
  const std::optional<IndexView> index = IndexView::Of(bytes.view());
  if (!index) return false;
  for (size_t i = 0; i < index->size() && suspects_.contains(stage.name); ++i)
    WatchFoldersOf((*index)[i].file, stage);

  std::atomic<bool> whole = true;
  InParallel(index->size(), kFilesAtOnce, [&](size_t begin, size_t end) {
    // Neighbours in the index mostly share a folder, and short paths are quicker to follow.
    std::string_view open_path;
    absl::StatusOr<File> open;
    std::string name;
    for (size_t i = begin; i < end && whole; ++i) {
      const IndexView::Entry entry = (*index)[i];
      const std::string_view path =
          entry.file.substr(0, entry.file.rfind('/', entry.file.rfind(".parts/")) + 1);
      if (std::exchange(open_path, path) != path)
        open = File::Open(JoinPath(top, path), File::Mode::kFolder);
      name = entry.file.substr(path.size());
      if (!open.ok() || !CheckFile(*open, name, entry, stage)) whole = false;
    }
  });
  return whole;
}

bool StageAudit::CheckBelow(const std::string& path, const Stage& stage, const RootTable& table) {
  if (const auto asset = table.Find(AssetKey::Of(VirtualPath::Trusted(path))))
    return CheckDescriptor(*asset, stage);
  constexpr size_t kPage = 256;
  const std::string prefix = path + "/";
  for (std::string from = prefix;;) {
    const std::vector<AssetRecord> page = table.From(from, from == prefix ? 1 : kPage);
    for (const AssetRecord& asset : page) {
      if (!asset.path.str().starts_with(prefix)) return true;
      if (!CheckDescriptor(asset, stage)) return false;
    }
    if (page.empty()) return true;
    from = page.back().path.str() + '\1';
  }
}

bool StageAudit::CheckDescriptor(const AssetRecord& asset, const Stage& stage) {
  const std::string file = asset.path.DescriptorPath();
  WatchFoldersOf(file, stage);
  const absl::StatusOr<File> top = File::Open(JoinPath(folder_, stage.name), File::Mode::kFolder);
  return top.ok() && CheckFile(*top, file, {file, asset.size, asset.digest}, stage);
}

bool StageAudit::CheckFile(const File& folder, const std::string& name,
                           const IndexView::Entry& entry, const Stage& stage) {
  const FileStat stat = folder.StatBelow(name).value_or(FileStat{});
  if (stat.kind != FileKind::kRegular || stat.size != entry.size) return false;
  if (stat.mtime_ns < stage.verified_ns) return true;
  read_any_ = true;
  return Sha256(ReadFile(JoinPath(folder.path(), name)).value_or("")) == entry.digest;
}

void StageAudit::WatchFoldersOf(std::string_view file, const Stage& stage) {
  for (std::string above = DirName(JoinPath(stage.name, file));
       suspects_.contains(stage.name) && !above.empty() && watched_.insert(above).second;
       above = DirName(above)) {
    if (events_->watch_count() >= watch_budget_ || !events_->Watch(above).ok()) Forget(stage.name);
  }
}

}  // namespace content
