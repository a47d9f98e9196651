#ifndef CONTENT_COOKER_PROJECT_GLOB_H_
#define CONTENT_COOKER_PROJECT_GLOB_H_

#include <string>
#include <string_view>
#include <vector>

namespace content {

// Whether a file, relative to its source folder, is matched by patterns that read as the lines of a
// .gitignore do: a match of a folder takes in all below it, and a later `!pattern` takes a match
// back.
bool MatchesGlobs(const std::vector<std::string>& patterns, std::string_view path);

// Such as *.scene, which is of names in any folder: those of sources, and those of assets.
bool IsBareGlob(const std::string& text);

// For a folder or a glob, as in a pak's `only`: of virtual paths if it starts with a slash, and
// otherwise of sources' paths.
bool MatchesAsset(const std::string& glob, const std::string& source, const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_GLOB_H_
