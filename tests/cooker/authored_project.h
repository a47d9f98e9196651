#ifndef CONTENT_TESTS_COOKER_AUTHORED_PROJECT_H_
#define CONTENT_TESTS_COOKER_AUTHORED_PROJECT_H_

#include <string>
#include <vector>

#include "base/text.h"
#include "container/loose_root.h"
#include "format/scene.h"
#include "gmock/gmock.h"
#include "tests/support/scratch_project.h"
#include "tests/support/sources.h"

namespace content {

// A cooked crate of two meshes, and ways to see what authored files become.
class AuthoredProject : public testing::Test, public ScratchProject {
 protected:
  AuthoredProject() {
    Write("content.toml", "[[rule]]\nmatch = 'data/'\nimporter = 'data'\n");
    Write("assets/Crate.gltf", MakeGltf({.parts = {{"Box", 1}, {"Lid", 2}}}));
    Cook();
  }

  // "line:column code" of each warning and error.
  std::vector<std::string> Findings() {
    diagnostics_ = Cook().diagnostics;
    ExpectSameAsCleanCook(diagnostics_);
    std::vector<std::string> findings;
    for (const Diagnostic& found : diagnostics_) {
      if (found.severity != Severity::kNote)
        findings.push_back(Cat(found.source.substr(sizeof "assets"), ":", found.line, ":",
                               found.column, " ", found.code));
    }
    return findings;
  }

  static AssetKey Key(const std::string& name) {
    return AssetKey::Of(VirtualPath::Trusted("/Content/" + name));
  }

  std::string Descriptor(const std::string& name) const {
    return std::string(Must(Must(LooseRoot::Mount(live_root()))->ReadDescriptor(Key(name))).view());
  }

  Scene Nodes(const std::string& name) const {
    if (name.ends_with(".scene")) return Must(DecodeScene(Descriptor(name)));
    return SceneOf(Must(DecodeModel(Descriptor(name))),
                   Must(DecodeModelNodes(Descriptor(name + ".nodes"))));
  }

  // "name<parent" for each node.
  static std::vector<std::string> Tree(const Scene& scene) {
    std::vector<std::string> tree(scene.nodes.size());
    for (size_t i = 0; i < tree.size(); ++i)
      tree[i] = Cat(scene.details[i].name, "<", scene.nodes[i].parent);
    return tree;
  }

  // The node's mesh, and then its materials.
  static std::vector<AssetKey> Drawn(const Scene& scene, size_t node) {
    if (scene.nodes.at(node).mesh_reference < 0) return {};
    const SceneMesh& mesh = scene.meshes[scene.nodes[node].mesh_reference];
    std::vector<AssetKey> keys = {scene.references.handles[mesh.mesh].key};
    for (const uint32_t material : mesh.materials)
      keys.push_back(scene.references.handles[material].key);
    return keys;
  }

  // The sources that the next cook links.
  std::vector<std::string> Relinked(const std::vector<std::string>& candidates) const {
    const auto cooker = StartCooker();
    const Generation generation = Must(cooker->Cook({})).snapshot->generation();
    std::vector<std::string> linked = candidates;
    std::erase_if(linked, [&](const std::string& name) {
      return Must(cooker->Why("", "assets/" + name)).generation < generation;
    });
    return linked;
  }

  Diagnostics diagnostics_;
};

}  // namespace content

#endif  // CONTENT_TESTS_COOKER_AUTHORED_PROJECT_H_
