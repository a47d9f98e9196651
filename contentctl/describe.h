#ifndef CONTENT_CONTENTCTL_DESCRIBE_H_
#define CONTENT_CONTENTCTL_DESCRIBE_H_

#include "contentctl/output.h"

namespace content {

// The asset's fields and its decoded content, with the assets that it names as virtual paths.
absl::StatusOr<Output> Describe(const Container& container, const AssetInfo& asset);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_DESCRIBE_H_
