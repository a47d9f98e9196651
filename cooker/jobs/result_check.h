#ifndef CONTENT_COOKER_JOBS_RESULT_CHECK_H_
#define CONTENT_COOKER_JOBS_RESULT_CHECK_H_

#include "cooker/contract/products.h"

namespace content {

// Whether link can rely on a result: each descriptor decodes, and whatever it names is there. Safe
// on any result.
absl::Status CheckResult(const ImportResult& result);
// The same for one whose payloads' bytes are still to come.
absl::Status CheckOutline(const ImportResult& result);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_RESULT_CHECK_H_
