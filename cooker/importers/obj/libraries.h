// Finds the MTL files that an OBJ file names.

#ifndef CONTENT_COOKER_IMPORTERS_OBJ_LIBRARIES_H_
#define CONTENT_COOKER_IMPORTERS_OBJ_LIBRARIES_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/to_gltf/left_out.h"
#include "cooker/importers/to_gltf/surface.h"

namespace content::obj {

// A name may hold spaces, and spaces also part several names.
std::vector<std::string> NamesOnLine(std::string_view line);

class Libraries {
 public:
  Libraries(const ReadInput& read_input, Diagnostics& diagnostics, LeftOut& left_out)
      : read_input_(read_input), diagnostics_(diagnostics), left_out_(left_out) {}

  // Those on one line. Each is looked for as written, then beside the source, then under the
  // source's own stem.
  absl::Status Add(std::string_view names);

  // Once all have been added.
  Surface Find(const std::string& name);

 private:
  absl::StatusOr<bool> AddOne(const std::string& name);

  const ReadInput& read_input_;
  Diagnostics& diagnostics_;
  LeftOut& left_out_;
  std::set<std::string> named_;
  std::set<std::string> read_;
  bool lacks_any_ = false;
  std::map<std::string, Surface> surfaces_;
};

}  // namespace content::obj

#endif  // CONTENT_COOKER_IMPORTERS_OBJ_LIBRARIES_H_
