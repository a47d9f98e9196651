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

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_GLOB_H_
