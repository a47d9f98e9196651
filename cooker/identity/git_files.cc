#include "cooker/identity/git_files.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

constexpr int kMostRecentHeads = 32;
constexpr uint64_t kLargestMeta = 256 << 20;

bool HoldsTheSame(std::string blob, std::string file) {
  if (blob == file) return true;
  if (IsLfsPointer(blob))
    return blob.find(Cat("size ", file.size(), "\n")) != std::string::npos &&
           blob.find(ToHex(Sha256(file))) != std::string::npos;
  if (blob.find('\0') != std::string::npos) return false;
  std::erase(blob, '\r');
  std::erase(file, '\r');
  return blob == file;
}

}  // namespace

const GitFiles::Located& GitFiles::LocateFolder(const std::string& absolute) {
  if (const auto known = folders_.find(absolute); known != folders_.end()) return known->second;
  Located located;
  if (Stat(absolute).value_or(FileStat{}).is_symlink) {
    if (const auto real = RealPath(absolute); real.ok()) located = LocateFolder(*real);
  } else if (Exists(JoinPath(absolute, ".git"))) {
    located = {&trees_.try_emplace(absolute, absolute).first->second, absolute};
  } else if (absolute.size() > 1) {
    located = LocateFolder(DirName(absolute));
    located.path = JoinPath(located.path, BaseName(absolute));
  }
  return folders_[absolute] = located;
}

GitFiles::Located GitFiles::Locate(const std::string& path) {
  Located located = LocateFolder(DirName(NormalizePath(project_.Absolute(path))));
  located.path = JoinPath(located.path, BaseName(path));
  return located;
}

bool GitFiles::IsInWorkTree(const std::string& path) {
  GitObjects* objects = Locate(path).objects;
  return objects != nullptr && objects->Works();
}

GitState GitFiles::StateOfInnerTree(const std::string& path) {
  const std::string top = Locate(path).top;
  const std::string& folder =
      project_.config().sources.at(project_.FolderOf(path).value_or(0)).path;
  return top.empty() || top == LocateFolder(NormalizePath(project_.Absolute(folder))).top
             ? GitState::kIdle
             : StateOfWorkTree(top);
}

bool GitFiles::IsInHead(const std::string& path) {
  const Located file = Locate(path);
  return file.objects != nullptr && file.objects->IdOf("HEAD", file.path);
}

bool GitFiles::HadLately(const std::string& path) {
  const Located file = Locate(path);
  if (file.objects == nullptr) return false;
  for (const char* revision : {"ORIG_HEAD", "refs/stash", "refs/stash^3"}) {
    if (file.objects->IdOf(revision, file.path)) return true;
  }
  for (int back = 1; back <= kMostRecentHeads && file.objects->HasRecentHead(back); ++back) {
    if (file.objects->IdOf(Cat("HEAD@{", back, "}"), file.path)) return true;
  }
  return false;
}

bool GitFiles::IsUnmerged(const std::string& path) {
  const Located file = Locate(path);
  return file.objects != nullptr && file.objects->Find(":2:" + file.path, 0);
}

std::optional<GitObjects::Object> GitFiles::Find(Place place, const std::string& path,
                                                 uint64_t most_bytes) {
  const Located file = Locate(path);
  if (file.objects == nullptr) return std::nullopt;
  const std::optional<std::string> name =
      place == Place::kIndex ? ":0:" + file.path : file.objects->IdOf("HEAD", file.path);
  return name ? file.objects->Find(*name, most_bytes) : std::nullopt;
}

bool GitFiles::HasUnchanged(Place place, const std::string& path) {
  constexpr uint64_t kSmall = 1 << 20;
  std::optional<GitObjects::Object> blob = Find(place, path, kSmall);
  // A large one of another size is taken to differ, whatever its line ends.
  if (blob && !blob->bytes && blob->size == Stat(project_.Absolute(path)).value_or(FileStat{}).size)
    blob = Find(place, path, blob->size);
  if (!blob || !blob->bytes) return false;
  absl::StatusOr<std::string> file = ReadFile(project_.Absolute(path));
  return file.ok() && HoldsTheSame(*std::move(blob->bytes), *std::move(file));
}

std::optional<Meta> GitFiles::MetaOf(Place place, const std::string& source) {
  const std::optional<GitObjects::Object> blob = Find(place, MetaPath(source), kLargestMeta);
  Diagnostics ignored;
  return blob && blob->bytes ? ParseMeta(*blob->bytes, source, project_.kinds(), ignored)
                             : std::nullopt;
}

}  // namespace content
