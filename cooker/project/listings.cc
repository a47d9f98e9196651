#include "cooker/project/listings.h"

#include "base/archive.h"

namespace content {

std::vector<FolderEntry> ListInputs(const Project& project, const std::string& folder) {
  std::vector<FolderEntry> entries =
      ListFolder(project.Absolute(folder)).value_or(std::vector<FolderEntry>());
  std::erase_if(entries, [](const FolderEntry& entry) {
    return entry.name.ends_with(kMetaExtension) || IsScratchName(entry.name);
  });
  return entries;
}

Hash128 HashInput(const Project& project, const std::string& path) {
  if (!IsListing(path)) return HashFile(project.Absolute(path)).value_or(Hash128{});
  if (!Exists(project.Absolute(path))) return {};
  std::string names;
  for (const FolderEntry& entry : ListInputs(project, path))
    names += Serialize(entry.name, entry.stat.kind);
  return HashBytes(names);
}

}  // namespace content
