#include "cooker/importers/mesh/skips.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "cooker/importers/mesh/hierarchy.h"

namespace content {
namespace {

void RemoveAttributes(Semantic semantic, SourceModel& model) {
  for (SourceGeometry& geometry : model.geometries)
    std::erase_if(geometry.attributes,
                  [&](const SourceAttribute& a) { return a.semantic == semantic; });
}

void RemoveChannels(const auto& matches, SourceModel& model) {
  for (SourceAnimation& animation : model.animations) std::erase_if(animation.channels, matches);
}

// A texture's own parameters, such as "normalTexture.scale", go with it.
void RemoveTextures(SourceMaterial& material) {
  for (const SourceTexture& texture : std::exchange(material.textures, {})) {
    const std::string prefix = texture.binding.name + ".";
    std::erase_if(material.values.parameters,
                  [&](const MaterialParameter& p) { return p.name.starts_with(prefix); });
  }
}

void SkipKind(std::string_view kind, SourceModel& model) {
  for (SourceNode& node : model.nodes) {
    if (kind == "cameras") node.camera.reset();
    if (kind == "lights") node.light.reset();
    if (kind == "extras") node.extras.clear();
    if (kind == "skins") node.skin.reset();
  }
  if (kind == "animations") {
    model.animations.clear();
  } else if (kind == "colors") {
    RemoveAttributes(Semantic::kColor, model);
  } else if (kind == "materials") {
    model.materials.clear();
    for (SourceMesh& mesh : model.meshes) {
      for (SourcePrimitive& primitive : mesh.primitives) primitive.material.reset();
    }
  } else if (kind == "morphs") {
    for (SourceMesh& mesh : model.meshes) mesh.targets.clear();
    for (SourceGeometry& geometry : model.geometries) geometry.targets.clear();
    RemoveChannels([](const SourceChannel& c) { return c.property == AnimatedProperty::kWeights; },
                   model);
  } else if (kind == "skins") {
    model.skins.clear();
    RemoveAttributes(Semantic::kJoints, model);
    RemoveAttributes(Semantic::kWeights, model);
  } else if (kind == "textures") {
    for (SourceMaterial& material : model.materials) RemoveTextures(material);
  }
}

// The nodes whose names match, and all below them.
std::vector<bool> MatchSubtrees(const std::vector<std::string>& globs, const SourceModel& model,
                                std::set<std::string>& used) {
  std::vector<uint32_t> pending;
  for (uint32_t node = 0; node < model.nodes.size(); ++node) {
    const std::string name = ToNfc(model.nodes[node].name);
    for (const std::string& glob : globs) {
      if (fnmatch(ToNfc(glob).c_str(), name.c_str(), 0) != 0) continue;
      pending.push_back(node);
      used.insert(glob);
    }
  }
  std::vector<bool> matched(model.nodes.size());
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    if (matched[node]) continue;
    matched[node] = true;
    pending.insert(pending.end(), model.nodes[node].children.begin(),
                   model.nodes[node].children.end());
  }
  return matched;
}

// Empties each of `list` that skipped nodes use, and no others.
template <class T>
void EmptyOrphans(std::optional<uint32_t> SourceNode::*use, const std::vector<bool>& skipped,
                  const std::vector<SourceNode>& nodes, std::vector<T>& list) {
  std::vector<bool> orphaned(list.size());
  for (const bool of_skipped : {true, false}) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (skipped[i] == of_skipped && nodes[i].*use) orphaned[*(nodes[i].*use)] = of_skipped;
    }
  }
  for (size_t i = 0; i < list.size(); ++i) {
    if (orphaned[i]) list[i] = {.name = list[i].name};
  }
}

void SkipNodes(const std::vector<std::string>& globs, SourceModel& model,
               std::vector<std::string>& findings) {
  std::set<std::string> used;
  const std::vector<bool> skipped = MatchSubtrees(globs, model, used);
  for (const std::string& glob : used) findings.push_back(SkipFinding(glob));
  EmptyOrphans(&SourceNode::mesh, skipped, model.nodes, model.meshes);
  EmptyOrphans(&SourceNode::skin, skipped, model.nodes, model.skins);

  const std::vector<int32_t> parents = ParentsOf(model);
  std::vector<bool> gone = skipped;
  for (const SourceSkin& skin : model.skins) {
    for (const uint32_t joint : skin.joints) {
      for (int64_t node = joint; node >= 0 && gone[node]; node = parents[node]) gone[node] = false;
    }
  }
  if (gone != skipped) {
    model.diagnostics.push_back(
        {.severity = Severity::kNote,
         .code = "skipped-joint",
         .message = "skip_nodes names joints that a skin needs, which stay as empty nodes; to lose "
                    "them, skip the skinned mesh or \"skins\" too"});
  }
  const auto is_gone = [&](uint32_t node) -> bool { return gone[node]; };
  for (size_t i = 0; i < skipped.size(); ++i) {
    SourceNode& node = model.nodes[i];
    std::erase_if(node.children, is_gone);
    if (skipped[i])
      node = {.name = node.name, .transform = node.transform, .children = node.children};
  }
  for (SourceScene& scene : model.scenes) std::erase_if(scene.roots, is_gone);
  RemoveChannels(
      [&](const SourceChannel& c) -> bool {
        return c.property == AnimatedProperty::kWeights ? skipped[c.node] : is_gone(c.node);
      },
      model);
}

}  // namespace

std::string SkipFinding(std::string_view glob) { return Cat("skips ", glob); }

absl::Status ApplySkips(const ModelSettings& settings, SourceModel& model,
                        std::vector<std::string>& findings) {
  for (const std::string& kind : settings.skip) {
    if (std::find(std::begin(kSkippable), std::end(kSkippable), kind) == std::end(kSkippable))
      return ContentError("invalid-setting",
                          Cat("the skip setting has \"", Printable(kind), "\"; use any of ",
                              Join({std::begin(kSkippable), std::end(kSkippable)}, ", ")));
    SkipKind(kind, model);
  }
  if (!settings.skip_nodes.empty()) SkipNodes(settings.skip_nodes, model, findings);
  return absl::OkStatus();
}

}  // namespace content
