#ifndef CONTENT_CLIENT_LOAD_MODEL_H_
#define CONTENT_CLIENT_LOAD_MODEL_H_

#include <map>
#include <string_view>
#include <vector>

#include "container/container.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/texture.h"

namespace content {

struct LoadedMesh {
  Mesh mesh;
  std::vector<Bytes> buffers;  // One for each of mesh.references.rows.
};

struct LoadedTexture {
  Texture texture;
  Bytes texels;
};

// A model with all that it needs, by the keys that its handles hold. It outlives its container.
struct LoadedModel {
  AssetInfo asset;
  Model model;
  ModelNodes nodes;
  std::map<AssetKey, LoadedMesh> meshes;
  std::map<AssetKey, Material> materials;
  std::map<AssetKey, LoadedTexture> textures;
};

// Reads, decodes and checks everything, so that all of it is safe to index and to upload.
absl::StatusOr<LoadedModel> LoadModel(const Container& container, std::string_view name);

}  // namespace content

#endif  // CONTENT_CLIENT_LOAD_MODEL_H_
