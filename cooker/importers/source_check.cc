#include "cooker/importers/source_check.h"

#include "base/diagnostic.h"
#include "base/text.h"

namespace content {

absl::Status CheckHasContent(std::string_view bytes, std::string_view subject) {
  if (bytes.empty()) {
    return ContentError("empty-file", Cat(subject, " is empty; export or copy it again"));
  }
  if (bytes.starts_with("version https://git-lfs")) {
    return ContentError("lfs-pointer",
                        Cat(subject, " is a Git LFS pointer, not the content; run `git lfs pull`"));
  }
  return absl::OkStatus();
}

absl::Status TruncatedError(std::string_view cause) {
  return ContentError("truncated-file", Cat(cause, "; it was cut off, so export or copy it again"));
}

}  // namespace content
