// Every code that a diagnostic can have. A test holds docs/diagnostics.md to this.

#ifndef CONTENT_COOKER_PROJECT_DIAGNOSTIC_CODES_H_
#define CONTENT_COOKER_PROJECT_DIAGNOSTIC_CODES_H_

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace content {

const std::vector<std::string>& CodesOfErrors();
// Those that can also be of a warning or a note.
const std::vector<std::string>& CodesThatCanBeRegraded();

// Why giving that code that severity changes nothing, if so.
std::optional<std::string> WhyRegradingHasNoEffect(const std::string& code, Severity severity);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_DIAGNOSTIC_CODES_H_
