#ifndef CONTENT_COOKER_LINK_FIND_IMAGE_H_
#define CONTENT_COOKER_LINK_FIND_IMAGE_H_

#include <optional>
#include <string>

#include "cooker/link/link_source.h"

namespace content {

// The image source that `model` means by `written`: the one at that path, or else at a path that
// differs only in letter case or slashes. An image that an earlier source folder overrides gives
// the override. Adds its mentions, and a warning where one is due, to `output`.
std::optional<std::string> FindImage(const Project& project, const SourceTable& sources,
                                     const std::string& model, const std::string& written,
                                     LinkOutput& output);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_FIND_IMAGE_H_
