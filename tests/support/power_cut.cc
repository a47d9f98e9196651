#include "tests/support/power_cut.h"

#include <set>

#include "base/path.h"
#include "base/text.h"
#include "tests/support/scratch_project.h"

namespace content {

DurableModel::DurableModel(std::string root, std::string limbo)
    : root_(std::move(root)), limbo_(std::move(limbo)) {
  MustBeOk(MakeFolders(limbo_));
  SyncFolder(root_, true, true);
}

void DurableModel::Note(FileOperation operation, const std::string& path) {
  if (operation == FileOperation::kSyncVolume) SyncFolder(root_, true, true);
  if (operation != FileOperation::kSync) return;
  if (Must(Stat(path)).kind == FileKind::kFolder) return SyncFolder(path, false, false);
  SyncFile(path);
  // SQLite syncs the folder of a new log by itself, unseen.
  if (path.ends_with("-wal")) SyncFolder(DirName(path), false, false);
}

std::string DurableModel::Keep(const std::string& path, const FileStat& stat) {
  std::string kept = Cat(limbo_, "/", stat.inode);
  if (stat.kind == FileKind::kFolder) {
    open_folders_.emplace(stat.inode, Must(File::Open(path, File::Mode::kFolder)));
  } else {
    MakeHardLink(path, kept).IgnoreError();
  }
  return kept;
}

void DurableModel::SyncFile(const std::string& path) {
  const FileStat stat = Must(Stat(path));
  if (stat.exists()) contents_[stat.inode] = ReadFile(Keep(path, stat)).value_or("");
}

void DurableModel::SyncFolder(const std::string& path, bool with_folders, bool with_files) {
  const FileStat folder = Must(Stat(path));
  Keep(path, folder);
  std::map<std::string, Entry> entries;
  for (const auto& [name, stat] : Must(ListFolder(path))) {
    const std::string child = JoinPath(path, name);
    if (name.ends_with("-shm")) continue;
    entries[name] = {stat.kind, stat.inode, stat.is_symlink ? Must(ReadSymlink(child)) : ""};
    if (stat.is_symlink) continue;
    Keep(child, stat);
    if (stat.kind == FileKind::kFolder && with_folders) SyncFolder(child, true, with_files);
    if (stat.kind == FileKind::kRegular && with_files) SyncFile(child);
  }
  folders_[folder.inode] = std::move(entries);
}

void DurableModel::Cut(Loses loses) {
  if (loses == Loses::kOnlyContents) SyncFolder(root_, true, false);
  const uint64_t top = Must(Stat(root_)).inode;
  MustBeOk(RemoveTree(root_));
  Rebuild(root_, top, loses);
  MustBeOk(RemoveTree(limbo_));
}

void DurableModel::Rebuild(const std::string& path, uint64_t inode, Loses loses) {
  MustBeOk(MakeFolders(path));
  for (const auto& [name, entry] : folders_[inode]) {
    const std::string child = JoinPath(path, name);
    if (!entry.link_target.empty()) {
      MustBeOk(MakeSymlink(entry.link_target, child));
    } else if (entry.kind == FileKind::kFolder) {
      Rebuild(child, entry.inode, loses);
    } else if (MakeHardLink(Cat(limbo_, "/", entry.inode), child).ok() &&
               loses != Loses::kOnlyNames && Must(ReadFile(child)) != contents_[entry.inode]) {
      MustBeOk(WriteFile(child, contents_[entry.inode]));
    }
  }
}

}  // namespace content
