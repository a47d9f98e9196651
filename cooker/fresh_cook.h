#ifndef CONTENT_COOKER_FRESH_COOK_H_
#define CONTENT_COOKER_FRESH_COOK_H_

#include <functional>
#include <string>

#include "base/diagnostic.h"
#include "container/container.h"

namespace content {

// Cooks the project at `root` with no catalog and no store, into a temporary folder, and shows the
// result and its errors to `use`. It writes nothing in the project.
absl::Status WithFreshCook(
    const std::string& root, const std::string& profile,
    const std::function<absl::Status(const Container&, const Diagnostics&)>& use);

}  // namespace content

#endif  // CONTENT_COOKER_FRESH_COOK_H_
