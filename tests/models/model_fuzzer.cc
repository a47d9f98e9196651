// All that looks at a model before assimp does, and the triangulation that follows it.

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/diagnostic.h"
#include "base/status.h"
#include "cooker/importers/assimp/collada.h"
#include "cooker/importers/assimp/whole_file.h"
#include "cooker/importers/to_gltf/triangulate.h"

namespace content::assimp {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  for (const char* extension : {".dae", ".stl", ".ply", ".3ds"}) {
    const absl::Status whole = WholeFile(file, extension).status();
    CHECK(whole.ok() || IsContentError(whole));
  }
  std::vector<Camera> cameras;
  MendedCollada(file, cameras);

  std::vector<uint32_t> corners(std::min<size_t>(size / 3, 40));
  if (corners.size() < 3) return 0;
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<uint32_t> indices;
  Triangulate(corners, std::vector<float>(data, data + corners.size() * 3), indices);
  CHECK(indices.size() == (corners.size() - 2) * 3);
  return 0;
}

}  // namespace content::assimp
