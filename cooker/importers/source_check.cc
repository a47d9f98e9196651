#include "cooker/importers/source_check.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "cooker/contract/products.h"

namespace content {

absl::Status CheckHasContent(std::string_view bytes, std::string_view subject) {
  if (bytes.empty()) {
    return ContentError("empty-file", Cat(subject, " is empty; export or copy it again"));
  }
  return IsLfsPointer(bytes) ? LfsPointerError(subject) : absl::OkStatus();
}

absl::Status TruncatedError(std::string_view cause) {
  return ContentError("truncated-file", Cat(cause, "; it was cut off, so export or copy it again"));
}

}  // namespace content
