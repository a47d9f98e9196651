// Runs assimp on a source, with no post-processing and no way to the disk.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_

#include <memory>
#include <string>
#include <vector>

#include "cooker/importers/importer.h"
#include "format/model_nodes.h"

struct aiScene;

namespace content::assimp {

struct Loaded {
  std::shared_ptr<const aiScene> scene;
  std::string extension;
  bool is_one_take = false;     // Its animations are tracks that play together.
  std::vector<Camera> cameras;  // COLLADA's, as collada.h has them.
};

absl::StatusOr<Loaded> Load(const ImportRequest& request);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_LOAD_H_
