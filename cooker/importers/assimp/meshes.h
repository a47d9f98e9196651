#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_

#include "cooker/importers/assimp/nodes.h"

struct aiMesh;

namespace content::assimp {

// Gives each node its mesh and skin, and adds the materials that those use. A geometric transform
// is baked into the vertices. Each of an FBX file's blend shape channels is one morph target.
absl::Status ReadMeshes(const Loaded& loaded, const Tree& tree, SourceModel& model);

// Where each of an FBX node's channels has its shape among a mesh's, or SIZE_MAX for none.
absl::StatusOr<std::vector<size_t>> PositionsOfShapes(const FbxNode& node, const aiMesh& mesh);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_
