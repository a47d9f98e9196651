// The hashes by which parts are recognised under another name. They are taken before any setting
// is applied, and hold no name and no position in a list.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_CONTENTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_CONTENTS_H_

#include <vector>

#include "base/hash.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// Each list matches the model's.
struct Contents {
  std::vector<Hash128> geometries;
  std::vector<Hash128> meshes;
  std::vector<Hash128> images;  // Of the embedded bytes.
  std::vector<Hash128> materials;
  Hash128 default_material;
  std::vector<Hash128> skins;
  std::vector<Hash128> animations;
};

Contents HashContents(const SourceModel& model);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_CONTENTS_H_
