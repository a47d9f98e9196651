// Faults that a file of any format can have.

#ifndef CONTENT_COOKER_IMPORTERS_SOURCE_CHECK_H_
#define CONTENT_COOKER_IMPORTERS_SOURCE_CHECK_H_

#include <string_view>

#include "absl/status/status.h"

namespace content {

// Refuses an empty file and a Git LFS pointer. `subject` starts the message, as in "the file".
absl::Status CheckHasContent(std::string_view bytes, std::string_view subject);

// The error for data that ends too early. `cause` says how that shows.
absl::Status TruncatedError(std::string_view cause);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_SOURCE_CHECK_H_
