#include "cooker/scan/scanner.h"

#include <algorithm>
#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/listings.h"
#include "index/link_table.h"

namespace content {
namespace {

bool IsAsRecorded(const FileStat& stat, const ScannedFile& record) {
  return stat.kind == FileKind::kRegular && record.kind == stat.kind && record.trusted &&
         record.stamp == StampOf(stat);
}

}  // namespace

bool Scanner::IsSourceFolder(const std::string& path) const {
  const std::optional<size_t> folder = project_->FolderOf(path);
  return folder && project_->config().sources[*folder].path == path;
}

Changes Scanner::Scan(const Hints& hints) {
  Changes changes;
  hashed_.clear();
  if (hints.everything) ScanEverything();
  if (hints.contents) HashEverything();
  ScanHints(hints.paths);
  if (hints.polled) changes.needs_polling = ScanPolled();
  for (const ScannedFile& file : hints.unreadable ? files_.Failing() : std::vector<ScannedFile>())
    ScanPath(file.path, Trust::kNothing);
  hashed_.clear();
  changes.files = std::exchange(touched_, {});
  return changes;
}

void Scanner::ScanEverything() {
  for (const ScannedFile& top : files_.InFolder("")) {
    if (!IsSourceFolder(top.path)) Forget(top);
  }
  for (const ScannedFile& file : files_.InFolder(kOutsideFolder))
    ScanPath(file.path, Trust::kStamps);
  const std::vector<ListingRecord> listings = files_.Listings();
  for (size_t i = 0; watch_ != nullptr && i < listings.size(); ++i)
    watch_->Watch(listings[i].folder);
  quiet_ = FindQuietFolders(*project_, listings);
  for (const SourceFolder& folder : project_->config().sources)
    ScanPath(folder.path, Trust::kStamps);
  quiet_.clear();
}

// A write through a mapping may change no stamp.
void Scanner::HashEverything() {
  std::vector<FolderEntry> files;
  std::map<std::string, Hash128> recorded;
  for (const ScannedFile& file : files_.Hashed()) {
    // The scan has just read those that it touched.
    if (touched_.contains(file.path) || IsListing(file.path)) continue;
    files.push_back({file.path, {.size = file.stamp.size}});
    recorded[file.path] = file.hash;
  }
  for (const auto& [path, now] : HashFiles(*project_, files)) {
    if (now.hash.value_or(Hash128{}) == recorded[path]) continue;
    if (project_->FolderOf(path)) {
      ScanPath(path, Trust::kNothing);
    } else {
      VisitOutside(path, std::nullopt);
    }
  }
}

void Scanner::ScanHints(const std::set<std::string>& paths) {
  std::vector<FolderEntry> sources;
  for (auto path = paths.begin(); paths.size() > 1 && path != paths.end(); ++path) {
    const FileStat stat = Stat(project_->Absolute(*path)).value_or(FileStat{});
    if (stat.kind == FileKind::kRegular && project_->SourceOf(*path))
      sources.push_back({*path, stat});
  }
  hashed_ = HashFiles(*project_, sources);
  for (const std::string& path : paths) ScanPath(path, Trust::kNothing);
}

// Links, and source folders themselves. Returns whether no event will ever speak of one of them.
bool Scanner::ScanPolled() {
  const std::vector<ScannedFile> polled = files_.Polled();
  std::set<std::string> paths;
  for (const ScannedFile& file : polled) paths.insert(file.path);
  bool eventless = !polled.empty();
  for (const SourceFolder& folder : project_->config().sources) {
    paths.insert(folder.path);
    eventless |= !DirName(folder.path).empty();
  }
  for (const std::string& path : paths) {
    const std::optional<ScannedFile> old = files_.Find(path);
    const FileStat stat = Stat(project_->Absolute(path)).value_or(FileStat{});
    const bool same_folder = old && stat.kind == FileKind::kFolder && old->kind == stat.kind &&
                             old->stamp == StampOf(stat);
    if (!same_folder) ScanPath(path, Trust::kStamps);
  }
  return eventless;
}

void Scanner::Remember(const HashedFiles& files) {
  for (const auto& [path, file] : files) {
    if (file.trusted && file.hash.ok()) hashed_[path] = file;
  }
}

std::optional<Hash128> Scanner::CurrentHash(const std::string& path, uint64_t most_bytes) {
  if (IsListing(path)) return VisitListing(path);
  const FileStat stat = Stat(project_->Absolute(path)).value_or(FileStat{});
  const std::optional<ScannedFile> old = files_.Find(path);
  if (old && IsAsRecorded(stat, *old) && !old->hash.empty()) return old->hash;
  if (stat.kind == FileKind::kRegular && stat.size > most_bytes) return std::nullopt;
  if (project_->FolderOf(path)) {
    ScanPath(path, Trust::kStamps);
  } else {
    VisitOutside(path, old);
  }
  return ScannedHash(path);
}

Hash128 Scanner::ScannedHash(const std::string& path) {
  std::optional<ScannedFile> file = files_.Find(path);
  if (!file || file->kind != FileKind::kRegular) return {};
  if (file->hash.empty() && file->error.empty()) {
    Hash(*file);
    files_.Put(*file);
  }
  return file->hash;
}

void Scanner::ScanPath(std::string path, Trust trust) {
  if (!project_->FolderOf(path) || IsListing(path)) {
    const std::optional<ScannedFile> old = files_.Find(path);
    if (!old || old->folder != kOutsideFolder) return;
    if (!LinkTable::IsRead(database_, path)) return files_.Erase(path);
    return IsListing(path) ? void(VisitListing(path)) : VisitOutside(path, old);
  }
  // Start from the highest folder that is not known yet.
  while (!IsSourceFolder(path)) {
    const std::optional<ScannedFile> parent = files_.Find(DirName(path));
    if (parent && parent->kind == FileKind::kFolder && parent->error.empty()) break;
    path = DirName(path);
  }
  const absl::StatusOr<FileStat> stat = Stat(project_->Absolute(path));
  if (!stat.ok() && !IsSourceFolder(path)) return ScanPath(DirName(path), Trust::kStamps);
  enclosing_.clear();
  if (stat.ok() && stat->kind == FileKind::kFolder) {
    for (std::string above = NormalizePath(project_->Absolute(path)); above.size() > 1;) {
      above = DirName(above);
      enclosing_.push_back(Stat(above).value_or(FileStat{}));
    }
    enclosing_.push_back(Stat(project_->content_folder()).value_or(FileStat{}));
  }
  Visit(path, stat.value_or(FileStat{}), files_.Find(path), trust);
}

bool Scanner::Visit(const std::string& path, const FileStat& stat,
                    const std::optional<ScannedFile>& old, Trust trust) {
  if (old && old->kind != stat.kind) Forget(*old);
  if (!stat.exists()) return true;
  const bool is_regular = stat.kind == FileKind::kRegular;
  if (trust == Trust::kStamps && old && IsAsRecorded(stat, *old)) return true;

  ScannedFile file{.path = path,
                   .folder = IsSourceFolder(path) ? "" : DirName(path),
                   .kind = stat.kind,
                   .stamp = StampOf(stat),
                   .trusted = is_regular && IsTrustworthy(stat),
                   .polled = stat.is_symlink || (is_regular && stat.link_count > 1)};
  if (stat.kind == FileKind::kFolder) VisitFolder(file, stat);
  if (stat.kind == FileKind::kOther && stat.is_symlink && project_->SourceOf(path))
    file.error = "it is a symbolic link that leads to no file";
  file.ignored = is_regular && !project_->SourceOf(path);
  if (is_regular && !file.ignored) Hash(file);
  if (is_regular || !old || old->kind != stat.kind) touched_.insert(path);
  if (old != file) files_.Put(file);
  return !is_regular || file.trusted;
}

// No watch covers it, so it is polled for as long as a link depends on it.
void Scanner::VisitOutside(const std::string& path, const std::optional<ScannedFile>& old) {
  const FileStat stat = Stat(project_->Absolute(path)).value_or(FileStat{});
  const bool is_regular = stat.kind == FileKind::kRegular;
  const ScannedFile file{.path = path,
                         .folder = kOutsideFolder,
                         .kind = is_regular ? stat.kind : FileKind::kAbsent,
                         .stamp = StampOf(stat),
                         .trusted = !is_regular || IsTrustworthy(stat),
                         .polled = true};
  if (old && old->trusted && old->folder == file.folder && old->kind == file.kind &&
      old->stamp == file.stamp)
    return;
  files_.Put(file);
  touched_.insert(path);
}

// It is polled likewise.
Hash128 Scanner::VisitListing(const std::string& path) {
  ScannedFile listing{.path = path, .folder = kOutsideFolder, .polled = true};
  listing.hash = HashInput(*project_, path);
  if (!listing.hash.empty()) listing.kind = FileKind::kRegular;
  if (files_.Find(path) == listing) return listing.hash;
  files_.Put(listing);
  touched_.insert(path);
  return listing.hash;
}

void Scanner::VisitFolder(ScannedFile& folder, const FileStat& stat) {
  if (!project_->FolderOf(folder.path + "/")) return;
  if (std::any_of(enclosing_.begin(), enclosing_.end(),
                  [&](const FileStat& above) { return above.IsSameFile(stat); })) {
    folder.error = "it leads back to a folder that holds it, so it is not followed";
    return ForgetContents(folder.path);
  }
  if (const auto quiet = quiet_.extract(folder.path)) {
    enclosing_.push_back(stat);
    for (const FolderEntry& entry : quiet.mapped()) {
      const std::string path = JoinPath(folder.path, entry.name);
      Visit(path, entry.stat, files_.Find(path), Trust::kStamps);
    }
    return enclosing_.pop_back();
  }
  if (watch_ != nullptr) watch_->Watch(folder.path);
  const auto entries = ListFolder(project_->Absolute(folder.path));
  if (!entries.ok()) {
    if (!absl::IsNotFound(entries.status())) folder.error = std::string(entries.status().message());
    // It was not read, so the next look must not take it for the same folder.
    folder.stamp = {};
    return ForgetContents(folder.path);
  }
  std::map<std::string, ScannedFile> known;
  for (ScannedFile& file : files_.InFolder(folder.path)) known.emplace(file.path, std::move(file));
  std::vector<FolderEntry> changed;
  for (const FolderEntry& entry : *entries) {
    std::string path = JoinPath(folder.path, entry.name);
    const auto old = known.find(path);
    if (entry.stat.kind == FileKind::kRegular && !hashed_.contains(path) &&
        (old == known.end() || !IsAsRecorded(entry.stat, old->second)) && project_->SourceOf(path))
      changed.push_back({std::move(path), entry.stat});
  }
  hashed_.merge(HashFiles(*project_, changed));
  enclosing_.push_back(stat);
  bool trusted = true;
  for (const FolderEntry& entry : *entries) {
    const std::string path = JoinPath(folder.path, entry.name);
    auto old = known.extract(path);
    trusted &= Visit(path, entry.stat, old ? std::optional(std::move(old.mapped())) : std::nullopt,
                     Trust::kStamps);
  }
  enclosing_.pop_back();
  for (const auto& [path, gone] : known) Forget(gone);
  if (trusted) files_.PutListing({folder.path, ListingDigest(*entries)});
}

void Scanner::Forget(const ScannedFile& old) {
  if (old.kind == FileKind::kFolder) {
    ForgetContents(old.path);
    if (watch_ != nullptr) watch_->Forget(old.path);
  }
  files_.Erase(old.path);
  touched_.insert(old.path);
}

void Scanner::ForgetContents(const std::string& folder) {
  quiet_.erase(folder);
  for (const ScannedFile& file : files_.InFolder(folder)) Forget(file);
}

void Scanner::Hash(ScannedFile& file) {
  const auto ahead = hashed_.extract(file.path);
  const bool is_known = ahead && ahead.mapped().stamp == file.stamp;
  const absl::StatusOr<Hash128> hash =
      is_known ? ahead.mapped().hash : HashFile(project_->Absolute(file.path));
  if (is_known) file.trusted &= ahead.mapped().trusted;
  file.hash = hash.value_or(Hash128{});
  file.trusted &= hash.ok();
  if (!hash.ok() && !absl::IsNotFound(hash.status()))
    file.error = std::string(hash.status().message());
}

}  // namespace content
