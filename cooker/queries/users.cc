#include "cooker/queries/users.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/glob.h"
#include "cooker/publish/find_by_name.h"
#include "index/file_table.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {
namespace {

std::set<std::string> ReadersOf(Database& database, ProfileId profile, const std::string& file) {
  std::set<std::string> readers;
  for (const Dependant& reader : LinkTable::ReadersOf(database, file)) {
    if (reader.profile == profile && reader.source != file) readers.insert(reader.source);
  }
  return readers;
}

absl::StatusOr<std::vector<AssetKey>> KeysOfRoots(const RootTable& root,
                                                  const std::vector<AssetRecord>& assets,
                                                  const std::vector<std::string>& roots,
                                                  bool must_match) {
  std::vector<AssetKey> keys;
  for (const AssetRecord& asset : assets) {
    if (asset.type == AssetType::kScene) keys.push_back(asset.key);
  }
  for (const std::string& name : roots) {
    const size_t before = keys.size();
    if (const std::optional<AssetRecord> named = FindAsset(root, name)) keys.push_back(named->key);
    const std::string pattern = NormalizePath(ToNfc(name));
    for (const AssetRecord& asset :
         keys.size() == before ? std::span(assets) : std::span<const AssetRecord>()) {
      if (MatchesAsset(pattern, asset.source, asset.path.str())) keys.push_back(asset.key);
    }
    if (must_match && keys.size() == before)
      return absl::NotFoundError(Cat("no asset matches ", name));
  }
  return keys;
}

}  // namespace

std::set<std::string> FilesUsedBy(Database& database, ProfileId profile,
                                  const std::string& source) {
  const LinkTable links(database, profile);
  std::set<std::string> files;
  for (std::string& input : links.InputsOf(source)) files.insert(std::move(input));
  for (const ImageUseRecord& use : links.UsesBy(source)) files.insert(use.image);
  std::erase_if(files, [&](const std::string& file) {
    return file == source ||
           FileTable(database).Find(file).value_or(ScannedFile{}).kind != FileKind::kRegular;
  });
  return files;
}

std::set<std::string> UsersOfFile(Database& database, ProfileId profile, const std::string& file) {
  std::set<std::string> users = ReadersOf(database, profile, file);
  for (std::string& user : LinkTable(database, profile).UsersOf(file))
    users.insert(std::move(user));
  users.erase(file);
  return users;
}

std::set<std::string> UsersOfSource(Database& database, ProfileId profile,
                                    const std::string& file) {
  std::set<std::string> users = UsersOfFile(database, profile, file);
  for (const AssetRecord& asset : AssetsUsingSource(database, profile, kNewest, file, true)) {
    if (!asset.orphan && !asset.stale) users.insert(asset.source);
  }
  return users;
}

std::vector<AssetRecord> AssetsUsingSource(Database& database, ProfileId profile,
                                           Generation generation, const std::string& file,
                                           bool direct) {
  const RootTable root(database, profile, generation);
  std::map<std::string, AssetRecord> found;
  std::vector<AssetRecord> open = root.OfSource(file);
  std::set<std::string> seen = {file};
  const auto add = [&](const std::vector<AssetRecord>& assets) {
    for (const AssetRecord& asset : assets) {
      if (asset.source != file && found.emplace(asset.path.str(), asset).second && !direct)
        open.push_back(asset);
    }
  };
  for (std::vector<std::string> read = {file}; !read.empty();) {
    const std::set<std::string> readers = ReadersOf(database, profile, read.back());
    read.pop_back();
    for (const std::string& reader : readers) {
      add(root.OfSource(reader));
      if (!direct && seen.insert(reader).second) read.push_back(reader);
    }
  }
  while (!open.empty()) {
    const AssetKey key = open.back().key;
    open.pop_back();
    add(root.Closure(key, true, true));
  }
  std::vector<AssetRecord> assets;
  assets.reserve(found.size());
  for (auto& [path, asset] : found) assets.push_back(std::move(asset));
  return assets;
}

absl::StatusOr<std::set<std::string>> ReachedFiles(Database& database, ProfileId profile,
                                                   const std::vector<std::string>& roots,
                                                   bool must_match) {
  const RootTable root(database, profile, kNewest);
  ASSIGN_OR_RETURN(std::vector<AssetKey> open,
                   KeysOfRoots(root, root.From("", INT64_MAX), roots, must_match));
  std::set<AssetKey> seen(open.begin(), open.end());
  std::set<std::string> reached;
  std::vector<std::string> unread;
  while (!open.empty() || !unread.empty()) {
    if (open.empty()) {
      const std::string source = std::move(unread.back());
      unread.pop_back();
      for (const std::string& file : FilesUsedBy(database, profile, source)) {
        if (reached.insert(file).second) unread.push_back(file);
      }
      continue;
    }
    const AssetKey key = open.back();
    open.pop_back();
    const std::string source = root.Find(key).value_or(AssetRecord{}).source;
    if (reached.insert(source).second) unread.push_back(source);
    for (const AssetRecord& need : root.Closure(key, false, true)) {
      if (seen.insert(need.key).second) open.push_back(need.key);
    }
  }
  return reached;
}

absl::StatusOr<UnusedFiles> FindUnused(const Project& project, Database& database,
                                       ProfileId profile, const std::vector<std::string>& roots) {
  ASSIGN_OR_RETURN(std::set<std::string> reached, ReachedFiles(database, profile, roots, true));
  std::vector<std::string> shipped;
  for (const PakSettings& pak : project.config().paks)
    shipped.insert(shipped.end(), pak.only.begin(), pak.only.end());
  if (!shipped.empty())
    reached.merge(
        ReachedFiles(database, profile, shipped, false).value_or(std::set<std::string>()));
  UnusedFiles unused;
  std::set<std::string> paths;
  for (const std::string& source : SourceTable(database).Present()) {
    const bool has_failed = LinkTable(database, profile).Summary(source).failed;
    if (has_failed) unused.failing.push_back(source);
    if (has_failed || reached.contains(source)) continue;
    paths.insert(source);
    paths.merge(FilesUsedBy(database, profile, source));
  }
  for (const std::string& path : paths) {
    if (!reached.contains(path) && project.FolderOf(path))
      unused.files.push_back(
          {path, FileTable(database).Find(path).value_or(ScannedFile{}).stamp.size});
  }
  return unused;
}

}  // namespace content
