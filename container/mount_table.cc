#include "container/mount_table.h"

#include <array>

#include "base/path.h"
#include "base/system.h"

namespace content {
namespace {

// A live root is a link that moves on, so it is known both by where it is and by where it leads.
std::array<std::string, 2> SpellingsOf(const std::string& given) {
  std::string path = WithSlashes(given);
  while (path.size() > 1 && !path.ends_with(":/") && (path.ends_with('/') || path.ends_with("/.")))
    path.pop_back();
  const std::string real = RealPath(path).value_or(path);
  const absl::StatusOr<std::string> folder = RealPath(path.substr(0, path.rfind('/') + 1) + ".");
  return {folder.ok() && BaseName(path) != "." && BaseName(path) != ".."
              ? JoinPath(*folder, BaseName(path))
              : real,
          real};
}

}  // namespace

std::optional<SourceId> MountTable::IdOf(const std::string& path) const {
  const std::array<std::string, 2> given = SpellingsOf(path);
  for (const auto& [spelling, id] : spellings_) {
    if (spelling == path || spelling == given[0] || RealPath(spelling).value_or("") == given[1])
      return id;
  }
  return std::nullopt;
}

absl::StatusOr<MountedSource> MountTable::Add(const std::string& path, bool is_pak, bool is_file) {
  SourceId& next = is_pak ? next_pak_ : next_loose_;
  if (next == (is_pak ? kFirstLooseSource : kSyntheticSource))
    return absl::ResourceExhaustedError("there is no source id left");
  const std::string spelling = is_file ? SpellingsOf(path)[0] : path;
  spellings_.emplace_back(spelling, next);
  return MountedSource{next++, is_file ? BaseName(spelling) : spelling, spelling};
}

void MountTable::Remove(SourceId id) {
  std::erase_if(spellings_, [&](const auto& entry) { return entry.second == id; });
}

std::string PlaceOf(const std::string& path) { return SpellingsOf(path)[0]; }

}  // namespace content
