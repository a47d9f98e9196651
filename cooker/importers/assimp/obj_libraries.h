// Finds an OBJ file's materials here, since assimp cannot say which name is the source's namesake,
// and reads neither two files on one line nor one that is named after its first use.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_OBJ_LIBRARIES_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_OBJ_LIBRARIES_H_

#include <string>
#include <string_view>

#include "cooker/importers/importer.h"

namespace content::assimp {

inline constexpr char kObjLibraryName[] = "materials.mtl";

struct ObjFiles {
  std::string obj;      // It names one library, kObjLibraryName, on its first line.
  std::string library;  // All that the source names, one after another.
  std::string folder;   // Of the first of them, relative to the source's.
};

// A library is looked for as written, then beside the source, then under the source's own stem.
absl::StatusOr<ObjFiles> GatherObj(std::string_view text, const ReadInput& read_input,
                                   Diagnostics& diagnostics);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_OBJ_LIBRARIES_H_
