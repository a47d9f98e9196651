#include "cooker/publish/stage_audit.h"

#include <fstream>

#include "base/log.h"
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

bool StageAudit::IsWhole(Stage& stage, const RootTable& table, Depth depth) {
  std::set<std::string> paths = {""};
  if (events_) {
    ReadEvents();
    if (const auto [entry, is_new] = suspects_.try_emplace(stage.name); !is_new)
      paths = std::exchange(entry->second, {});
  }
  watched_.clear();
  read_any_ = false;
  if (depth == Depth::kEveryFile || paths.contains("") || paths.contains("assets"))
    return CheckAll(stage, depth);
  for (const std::string& file : paths) {
    for (const std::string& path : VirtualPathsOf(file)) {
      if (!CheckBelow(path, stage, table)) return false;
    }
  }

  return true;
}

bool StageAudit::CheckAll(Stage& stage, Depth depth) {
  constexpr size_t kLargeRoot = 10'000;
  constexpr size_t kFilesAtOnce = 2048;
  const int64_t started = FileClockNow();
  const Bytes bytes = MapFile(Cat(folder_, "/", stage.name, "/", kIndexFileName)).value_or(Bytes());
  const std::optional<IndexView> index = IndexView::Of(bytes.view());
  if (!index) return false;
  for (size_t i = 0; i < index->size() && suspects_.contains(stage.name); ++i)
    WatchFoldersOf((*index)[i].file, stage);
  watched_.clear();

  const bool by_folder = depth == Depth::kUsual && index->size() > kLargeRoot;
  std::atomic<bool> whole = true;
  InParallel(index->size(), kFilesAtOnce, [&](size_t begin, size_t end) {
    if (whole && !CheckEntries(*index, begin, end, stage, by_folder)) whole = false;
  });
  if (whole && read_any_) (by_folder ? stage.listed_ns : stage.verified_ns) = started;
  return whole;
}

bool StageAudit::CheckEntries(const IndexView& index, size_t begin, size_t end, const Stage& stage,
                              bool by_folder) {
  // Neighbours in the index mostly share a folder, and short paths are quicker to follow.
  std::string_view open_path;
  absl::StatusOr<File> open;
  std::array<std::string_view, 2> unchanged;  // The open folder, and the parts of a model in it.
  for (size_t i = begin; i < end; ++i) {
    const IndexView::Entry entry = index[i];
    const std::string_view folder = entry.file.substr(0, entry.file.rfind('/') + 1);
    const std::string_view path = folder.ends_with(".parts/")
                                      ? folder.substr(0, folder.rfind('/', folder.size() - 2) + 1)
                                      : folder;
    std::string_view& known = unchanged[folder == path ? 0 : 1];
    if (!folder.empty() && folder == known) continue;
    if (std::exchange(open_path, path) != path)
      open = File::Open(Cat(folder_, "/", stage.name, "/", path), File::Mode::kFolder);
    if (!open.ok()) return false;
    if (by_folder) {
      const FileStat stat =
          (folder == path ? open->Stat() : open->StatBelow(std::string(folder.substr(path.size()))))
              .value_or(FileStat{});
      if (stat.exists() && stat.ctime_ns < stage.listed_ns) {
        known = folder;
        continue;
      }
      read_any_ = true;
    }
    if (!CheckFile(*open, std::string(entry.file.substr(path.size())), entry,
                   std::max(stage.verified_ns, by_folder ? stage.listed_ns : 0)))
      return false;
  }
  return true;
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
  return top.ok() && CheckFile(*top, file, {file, asset.size, asset.digest}, stage.verified_ns);
}

bool StageAudit::CheckFile(const File& folder, const std::string& name,
                           const IndexView::Entry& entry, int64_t trusted_ns) {
  const FileStat stat = folder.StatBelow(name).value_or(FileStat{});
  if (stat.kind != FileKind::kRegular || stat.size != entry.size) return false;
  if (stat.mtime_ns < trusted_ns) return true;
  read_any_ = true;
  return Sha256(ReadFile(JoinPath(folder.path(), name)).value_or("")) == entry.digest;
}

void StageAudit::WatchFoldersOf(std::string_view file, const Stage& stage) {
  for (std::string above = DirName(JoinPath(stage.name, file));
       suspects_.contains(stage.name) && !above.empty() && watched_.insert(above).second;
       above = DirName(above)) {
    const absl::Status status =
        events_->watch_count() < watch_budget_
            ? events_->Watch(above)
            : absl::ResourceExhaustedError("a quarter of fs.inotify.max_user_watches is too few");
    if (status.ok()) continue;
    Forget(stage.name);
    // A missing folder is damage, which the check itself finds.
    if (!absl::IsNotFound(status) && !std::exchange(has_warned_, true))
      LogWarning(Cat("the cooked root is not watched, so each cook checks all of it: ",
                     std::string(status.message())));
  }
}

}  // namespace content
