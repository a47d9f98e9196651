// Runs assimp on a source, with no post-processing and no way to the disk.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_

#include <memory>
#include <string>

#include "cooker/importers/assimp/fbx_facts.h"
#include "cooker/importers/importer.h"

struct aiScene;

namespace content::assimp {

struct Loaded {
  std::shared_ptr<const aiScene> scene;
  std::string extension;
  FbxFacts fbx;                // Empty for another format.
  bool from_blender = false;   // Which writes PBR values into the fields of Phong materials.
  bool is_one_take = false;    // Its animations are tracks that play together.
  std::string texture_folder;  // What relative names of textures start from.
  Diagnostics diagnostics;
};

absl::StatusOr<Loaded> Load(const ImportRequest& request);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_
