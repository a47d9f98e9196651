#include "cooker/convert/disk_images.h"

#include <algorithm>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/kinds/model/find_image.h"

namespace content {
namespace {

bool IsFile(const std::string& path) {
  return Stat(path).value_or(FileStat{}).kind == FileKind::kRegular;
}

}  // namespace

const DiskImages::Folder& DiskImages::List(const std::string& path) {
  const auto [folder, is_new] = folders_.try_emplace(path);
  if (!is_new) return folder->second;
  for (const FolderEntry& entry : ListFolder(path).value_or(std::vector<FolderEntry>{})) {
    folder->second.by_folded_name.emplace(FoldCase(entry.name), JoinPath(path, entry.name));
    if (entry.stat.kind == FileKind::kFolder && !entry.name.starts_with('.'))
      folder->second.subfolders.push_back(JoinPath(path, entry.name));
  }
  return folder->second;
}

std::vector<std::string> DiskImages::InAnyCase(const std::string& path) {
  if (path.size() <= 1 || Exists(path)) return {path};
  std::vector<std::string> found;
  for (const std::string& folder : InAnyCase(DirName(path)))
    AddNamed(folder, BaseName(path), 0, found);
  return found;
}

void DiskImages::AddNamed(const std::string& folder, const std::string& name, size_t steps_down,
                          std::vector<std::string>& found) {
  const Folder& listed = List(folder);
  const auto [first, last] = listed.by_folded_name.equal_range(FoldCase(name));
  for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
  if (steps_down == 0) return;
  for (const std::string& subfolder : listed.subfolders)
    AddNamed(subfolder, name, steps_down - 1, found);
}

std::optional<std::string> DiskImages::Find(const std::string& model, const std::string& written,
                                            Diagnostics& diagnostics) {
  const std::string path = PathAsWritten(model, written);
  std::string folder = DirName(model);
  std::vector<std::string> found = InAnyCase(path);
  if (found.empty()) AddNamed(folder, BaseName(path), 0, found);
  if (found.empty()) {
    for (size_t up = 0; up <= kNearbySteps && folder.size() > 1; ++up, folder = DirName(folder))
      AddNamed(folder, BaseName(path), kNearbySteps, found);
  }
  std::erase_if(found, [](const std::string& candidate) { return !IsFile(candidate); });
  found = BestImages(model, written, found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  if (found.empty()) return std::nullopt;
  for (size_t i = 1; i < found.size(); ++i) {
    if (HashFile(found[i]).value_or(Hash128{}) != HashFile(found[0]).value_or(Hash128{}))
      diagnostics.push_back(AmbiguousImage(model, written, found[0], found[i]));
  }
  return found[0];
}

}  // namespace content
