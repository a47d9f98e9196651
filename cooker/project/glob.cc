#include "cooker/project/glob.h"

#include <fnmatch.h>

#include <span>

#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

using Segments = std::span<const std::string_view>;

bool MatchSegments(Segments pattern, Segments path) {
  if (pattern.empty() || path.empty()) return pattern.empty() && path.empty();
  if (pattern[0] == "**") {
    if (pattern.size() == 1) return true;
    return MatchSegments(pattern.subspan(1), path) || MatchSegments(pattern, path.subspan(1));
  }
  return fnmatch(std::string(pattern[0]).c_str(), std::string(path[0]).c_str(), 0) == 0 &&
         MatchSegments(pattern.subspan(1), path.subspan(1));
}

bool Matches(std::string_view pattern, Segments path, bool is_folder) {
  if (pattern.ends_with('/')) {
    if (!is_folder) return false;
    pattern.remove_suffix(1);
  }
  if (pattern.find('/') == std::string_view::npos) path = path.last(1);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  return MatchSegments(Split(pattern, '/'), path);
}

}  // namespace

bool IsBareGlob(const std::string& text) {
  return text.find('/') == std::string::npos && text.find_first_of("*?") != std::string::npos;
}

bool MatchesAsset(const std::string& glob, const std::string& source, const std::string& path) {
  if (IsBareGlob(glob))
    return MatchesGlobs({glob}, BaseName(source)) || MatchesGlobs({glob}, BaseName(path));
  if (glob.starts_with('/'))
    return !path.empty() && (IsWithin(path, glob) || MatchesGlobs({glob}, path.substr(1)));
  return !source.empty() && (IsWithin(ToNfc(source), glob) || MatchesGlobs({"/" + glob}, source));
}

bool MatchesGlobs(const std::vector<std::string>& patterns, std::string_view path) {
  if (patterns.empty()) return false;
  const std::string composed = ToNfc(path);
  const std::vector<std::string_view> segments = Split(composed, '/');
  for (size_t depth = 1; depth <= segments.size(); ++depth) {
    bool matched = false;
    for (const std::string_view pattern : patterns) {
      const bool negated = pattern.starts_with('!');
      if (Matches(pattern.substr(negated ? 1 : 0), Segments(segments).first(depth),
                  depth < segments.size()))
        matched = !negated;
    }
    if (matched) return true;
  }
  return false;
}

}  // namespace content
