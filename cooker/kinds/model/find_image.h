// The search for an image that a model names. docs/importing.md gives its rules.

#ifndef CONTENT_COOKER_KINDS_MODEL_FIND_IMAGE_H_
#define CONTENT_COOKER_KINDS_MODEL_FIND_IMAGE_H_

#include <optional>
#include <string>
#include <vector>

#include "cooker/link/link_context.h"

namespace content {

// A folder is near a model when it is at most this many steps up from the model's, and then at
// most this many down.
inline constexpr size_t kNearbySteps = 2;

// Where `written` leads from the model's folder, with either kind of slash.
std::string PathAsWritten(const std::string& model, const std::string& written);

// Of files that have the written file name in any letter case, those of the best rank, with the
// one to take first. The paths are all absolute or all relative to the project.
std::vector<std::string> BestImages(const std::string& model, const std::string& written,
                                    const std::vector<std::string>& candidates);

// The warning for when `other`, of the same rank as `taken`, holds other bytes.
Diagnostic AmbiguousImage(const std::string& model, const std::string& written,
                          const std::string& taken, const std::string& other);

// The image source that the model being linked means by `written`. An image that an earlier source
// folder overrides gives the override.
std::optional<std::string> FindImage(LinkContext& link, const std::string& written);

bool HasImage(LinkContext& link, const std::string& written);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_FIND_IMAGE_H_
