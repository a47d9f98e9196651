// A mesh or a line as the file has it, with its values brought to each corner.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_GEOMETRY_H_
#define CONTENT_COOKER_IMPORTERS_FBX_GEOMETRY_H_

#include <string>
#include <vector>

#include "cooker/importers/fbx/document.h"
#include "cooker/importers/to_gltf/faces.h"

namespace content::fbx {

struct Geometry {
  std::vector<float> positions;  // Three for each vertex.
  Faces faces;
  // These have numbers for each corner: three, two with V running down, and four.
  std::vector<float> normals;  // Empty if it is flat.
  std::vector<std::vector<float>> uv_sets;
  std::vector<std::vector<float>> color_sets;
  std::vector<std::string_view> uv_names;
  std::vector<int64_t> slots;  // For each face, which of its node's materials it has.

  size_t vertex_count() const { return positions.size() / 3; }
};

// `node` is for messages.
absl::StatusOr<Geometry> ReadGeometry(const Object& object, std::string_view node,
                                      Document& document);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_GEOMETRY_H_
