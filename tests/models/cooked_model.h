#ifndef CONTENT_TESTS_MODELS_COOKED_MODEL_H_
#define CONTENT_TESTS_MODELS_COOKED_MODEL_H_

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "container/container.h"
#include "format/animation.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "tests/support/scratch_project.h"

namespace content {

using ModelPoint = std::array<float, 3>;

// For EXPECT_THAT on lists of floats.
testing::Matcher<std::vector<float>> Near(const std::vector<float>& expected,
                                          float tolerance = 1e-4F);

// A model in a project's live root, as an engine would draw it.
class CookedModel {
 public:
  // `source` is relative to assets/; its extension does not matter.
  CookedModel(const ScratchProject& project, const std::string& source);
  CookedModel(std::shared_ptr<const Container> root, const std::string& source);

  std::vector<std::string> NodeNames() const;
  const NodeDetails& Details(const std::string& node) const {
    return details_.nodes[IndexOf(node)];
  }
  // Where a point in a node's space is in the model's.
  std::vector<float> Place(const std::string& node, const ModelPoint& point) const;

  Mesh MeshOf(const std::string& node) const;
  // Those of the first node that has a mesh, with no name.
  Material MaterialOf(const std::string& node = "", size_t slot = 0) const;
  // The virtual path of one of that material's textures, or "".
  std::string TexturePath(const std::string& name = "baseColorTexture") const;
  // At each corner of the node's first submesh.
  std::vector<float> Values(const std::string& node, Semantic semantic, uint8_t set = 0) const;

  // Every corner that is drawn, in the model's space, with skins applied.
  std::vector<ModelPoint> Corners() const;
  // Their least and then their greatest coordinates.
  std::vector<float> Box() const;

  std::vector<Clip> Clips() const;
  // Moves the nodes to where the first clip has them, by the last key at or before that time.
  void Play(float seconds);

 private:
  size_t IndexOf(const std::string& node) const;
  std::string Read(const AssetKey& key) const;
  std::vector<float> Values(const Mesh& mesh, const Submesh& submesh, Semantic semantic,
                            uint8_t set) const;

  std::shared_ptr<const Container> root_;
  Model model_;
  ModelNodes details_;
};

}  // namespace content

#endif  // CONTENT_TESTS_MODELS_COOKED_MODEL_H_
