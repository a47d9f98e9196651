#include "cooker/jobs/team.h"

#include "base/text.h"

namespace content {

absl::Status OutsideSources(const std::string& name) {
  return ContentError("input-outside-sources",
                      Cat(name,
                          " is outside the source folders, or in a folder whose name starts with a "
                          "dot; move it beside the source"));
}

}  // namespace content
