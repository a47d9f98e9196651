#ifndef CONTENT_COOKER_CONVERT_PLACE_FILES_H_
#define CONTENT_COOKER_CONVERT_PLACE_FILES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace content {

struct FileToPlace {
  std::string name;
  std::string_view bytes;
  bool replaces = false;  // Otherwise it is a failure if the name is taken.
};

// Writes all the files into a folder, made if need be, or on failure leaves everything as it was.
// Each is whole and synced before any gets its name, and they get their names in order.
absl::Status PlaceFiles(const std::string& folder, const std::vector<FileToPlace>& files);

}  // namespace content

#endif  // CONTENT_COOKER_CONVERT_PLACE_FILES_H_
