// The errors that every image decoder gives. `format` is a name such as "TGA".

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_FAULTS_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_FAULTS_H_

#include <string_view>

#include "base/diagnostic.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content {

inline absl::Status CutOffImage(std::string_view format) {
  return TruncatedError(Cat("the ", format, " ends before its last pixel"));
}

inline absl::Status DamagedImage(std::string_view format, std::string_view cause) {
  return ContentError("invalid-image",
                      Cat("the ", format, " is damaged (", Printable(cause), "); save it again"));
}

// For a valid file of a variant that is not read.
inline absl::Status UnsupportedImage(std::string_view format, std::string_view cause,
                                     std::string_view remedy) {
  return ContentError("unsupported-image", Cat("the ", format, " ", cause, "; save it ", remedy));
}

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_FAULTS_H_
