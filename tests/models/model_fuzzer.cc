// All that looks at a model before assimp does, and the triangulation that follows it.

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/status.h"
#include "cooker/importers/assimp/fbx_facts.h"
#include "cooker/importers/assimp/fbx_records.h"
#include "cooker/importers/assimp/obj_libraries.h"
#include "cooker/importers/assimp/triangulate.h"
#include "cooker/importers/assimp/whole_file.h"

namespace content::assimp {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  const absl::Status fbx = ReadFbxFacts(file).status();
  CHECK(fbx.ok() || IsContentError(fbx));
  CHECK(!fbx.ok() || WithObjectsLabelled(file).ok());
  for (const char* extension : {".dae", ".stl", ".ply", ".3ds"}) {
    const absl::Status whole = WholeFile(file, extension).status();
    CHECK(whole.ok() || IsContentError(whole));
  }
  Diagnostics diagnostics;
  const auto nothing = [](const std::string&) { return std::optional<std::string>(); };
  CHECK(GatherObj(file, nothing, diagnostics).ok());

  std::vector<uint32_t> corners(std::min<size_t>(size / 3, 40));
  if (corners.size() < 3) return 0;
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<uint32_t> indices;
  Triangulate(corners, std::vector<float>(data, data + corners.size() * 3), indices);
  CHECK(indices.size() == (corners.size() - 2) * 3);
  return 0;
}

}  // namespace content::assimp
