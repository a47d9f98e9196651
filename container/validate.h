#ifndef CONTENT_CONTAINER_VALIDATE_H_
#define CONTENT_CONTAINER_VALIDATE_H_

#include <string>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "container/stack.h"

namespace content {

// Checks every descriptor, the rows and payloads that they use, and closure. Sources are files
// relative to the container. Fails only when the container cannot be asked.
absl::StatusOr<Diagnostics> ValidateContent(const Container& container);

// For a loose root or a pak: the mount-time checks, ValidateContent, and the rows that nothing
// uses. Each fault names its file, the root and the index version.
absl::StatusOr<Diagnostics> ValidateRoot(const std::string& path);

// The same for each layer, and then that each has below it what it needs. `faults` has those that
// were found in opening them.
absl::Status ValidateStack(const std::vector<Layer>& layers, Diagnostics& faults);

}  // namespace content

#endif  // CONTENT_CONTAINER_VALIDATE_H_
