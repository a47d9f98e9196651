#include "cooker/importers/mesh/scene_parts.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "format/model_nodes.h"

namespace content {
namespace {

// Many scenes may share a node, and many nodes a skin, so their product can dwarf the file.
constexpr size_t kMaxRepeatedBytes = size_t{256} << 20;

class SceneWriter {
 public:
  SceneWriter(const SourceModel& source, const SceneParts& parts, const NodeIdentities& identities)
      : source_(source), parts_(parts), identities_(identities), parents_(ParentsOf(source)) {}

  absl::StatusOr<Product> Write(Walk walk) {
    Product product;
    for (const Visit& visit : walk) {
      if (visit.parent < 0)
        product.part.content += identities_.list[identities_.numbers[visit.node] - 1].content;
    }
    const size_t own_nodes = walk.size();
    scene_ = {};
    scene_.positions = ExtendWalk(JointsOf(walk), parents_, walk);
    const auto roots =
        std::count_if(walk.begin(), walk.end(), [](const Visit& v) { return v.parent < 0; });
    scene_.added_roots = roots == 1 ? 0 : 1;
    scene_.model.nodes.resize(scene_.added_roots);
    scene_.companion.nodes.resize(scene_.added_roots);

    std::map<uint32_t, AssetHandle> clips;
    for (size_t i = 0; i < walk.size(); ++i) {
      const uint32_t index = walk[i].node;
      const SourceNode& node = source_.nodes[index];
      scene_.model.nodes.push_back(
          {.parent = walk[i].parent + scene_.added_roots, .transform = node.transform});
      scene_.companion.nodes.push_back({CleanName(node.name, ""), identities_.GuidOf(index)});
      if (i < own_nodes) RETURN_IF_ERROR(Furnish(index));
      for (const AssetHandle& clip : parts_.clips[index])
        clips.emplace(Symbol::FromKey(clip.key).index, clip);
      bytes_ +=
          sizeof(ModelNode) + node.name.size() + node.extras.size() + parts_.clips[index].size();
      if (bytes_ > kMaxRepeatedBytes)
        return ContentError("limit-exceeded",
                            "the nodes of the model's scenes are past the limit of 256 MiB; split "
                            "it into several files");
    }
    for (const auto& [position, clip] : clips) scene_.companion.references.handles.push_back(clip);
    product.descriptor = EncodeModel(scene_.model);
    product.companion = EncodeModelNodes(scene_.companion);
    return product;
  }

 private:
  struct Scene {
    Model model;
    ModelNodes companion;
    int32_t added_roots = 0;
    WalkPositions positions;
    std::map<uint32_t, int32_t> mesh_references;  // By mesh.
    std::map<uint32_t, uint32_t> skeletons;       // By skin.
    std::map<AssetHandle, uint32_t> colliders;
  };

  // A skin means nothing without a mesh that has weights.
  bool IsSkinned(const SourceNode& node) const {
    return node.skin && node.mesh && parts_.meshes[*node.mesh].joints_needed > 0;
  }

  std::vector<uint32_t> JointsOf(const Walk& walk) const {
    std::vector<uint32_t> joints;
    std::set<uint32_t> skins;
    for (const Visit& visit : walk) {
      const SourceNode& node = source_.nodes[visit.node];
      if (!IsSkinned(node) || !skins.insert(*node.skin).second) continue;
      const std::vector<uint32_t>& more = source_.skins[*node.skin].joints;
      joints.insert(joints.end(), more.begin(), more.end());
    }
    return joints;
  }

  void Mark(const NodeRole& role, NodeDetails& details) {
    details.is_socket = role.is_socket;
    details.is_hidden = role.is_hidden;
    if (role.collision == CollisionShape::kNone) return;
    const AssetHandle& mesh = parts_.meshes[role.collision_mesh].colliders.at(role.collision);
    if (mesh.key.empty()) return;
    std::vector<AssetHandle>& handles = scene_.companion.references.handles;
    const auto [entry, is_new] = scene_.colliders.try_emplace(mesh, handles.size());
    if (is_new) handles.push_back(mesh);
    details.collider = {role.collision, entry->second};
  }

  // Gives the last node all that its source holds beside a name and a transform.
  absl::Status Furnish(uint32_t index) {
    const SourceNode& node = source_.nodes[index];
    NodeDetails& details = scene_.companion.nodes.back();
    details.camera = node.camera;
    details.light = node.light;
    details.extras = IsUtf8(node.extras) ? node.extras : CleanName(node.extras, "");
    if (index < parts_.roles.size()) Mark(parts_.roles[index], details);
    if (!node.mesh || parts_.meshes[*node.mesh].materials.empty()) return absl::OkStatus();
    scene_.model.nodes.back().mesh_reference = ReferenceTo(*node.mesh);
    details.morph_weights = node.morph_weights;
    if (!node.morph_weights.empty())
      details.morph_weights.resize(source_.meshes[*node.mesh].targets.size());
    bytes_ += details.morph_weights.size() * sizeof(float);
    if (!IsSkinned(node)) return absl::OkStatus();

    const std::vector<uint32_t>& joints = source_.skins[*node.skin].joints;
    if (const uint32_t needed = parts_.meshes[*node.mesh].joints_needed; needed > joints.size())
      return ContentError(
          "joint-out-of-range",
          Cat(NodeLabel(source_, index), " has a mesh that uses joint ", needed - 1,
              ", but its skin has ", Counted(joints.size(), "joint"), "; export the skin again"));
    std::vector<AssetHandle>& handles = scene_.companion.references.handles;
    const auto [skeleton, is_new] = scene_.skeletons.try_emplace(*node.skin, handles.size());
    if (is_new) handles.push_back(parts_.skeletons[*node.skin]);
    details.skin = NodeSkin{skeleton->second};
    for (const uint32_t joint : joints)
      details.skin->nodes.push_back(scene_.positions.at(joint) + scene_.added_roots);
    bytes_ += joints.size() * sizeof(uint32_t);
    return absl::OkStatus();
  }

  int32_t ReferenceTo(uint32_t mesh) {
    Model& model = scene_.model;
    const auto [entry, is_new] =
        scene_.mesh_references.try_emplace(mesh, model.mesh_references.size());
    if (is_new) {
      const std::vector<AssetHandle>& materials = parts_.meshes[mesh].materials;
      model.mesh_references.push_back({parts_.meshes[mesh].handle,
                                       static_cast<uint32_t>(model.material_slots.size()),
                                       static_cast<uint32_t>(materials.size())});
      model.material_slots.insert(model.material_slots.end(), materials.begin(), materials.end());
      bytes_ += materials.size() * sizeof(AssetHandle);
    }
    return entry->second;
  }

  const SourceModel& source_;
  const SceneParts& parts_;
  const NodeIdentities& identities_;
  const std::vector<int32_t> parents_;
  size_t bytes_ = 0;
  Scene scene_;
};

}  // namespace

absl::Status AddScenes(const SourceModel& model, const SceneParts& parts, Draft& draft) {
  for (uint32_t node = 0; node < model.nodes.size(); ++node) {
    if (!model.nodes[node].transform.IsFinite())
      return ContentError("invalid-transform",
                          Cat(NodeLabel(model, node),
                              " has a transform that is NaN, infinite or too large once scaled; "
                              "reset it, or lower the scale setting"));
  }
  ASSIGN_OR_RETURN(std::vector<Walk> walks, WalkScenes(model));
  SceneWriter writer(model, parts, draft.nodes);
  ASSIGN_OR_RETURN(draft.result.products[0], writer.Write(std::move(walks[0])));
  std::vector<WantedName> wanted;
  for (size_t i = 1; i < walks.size(); ++i)
    wanted.push_back({model.scenes[i].name, Cat("Scene", i), ".model"});
  const std::vector<PartName> names = draft.names.Claim(wanted);
  for (size_t i = 0; i < names.size(); ++i) {
    ASSIGN_OR_RETURN(Product product, writer.Write(std::move(walks[i + 1])));
    product.part.name = names[i].file;
    product.part.positional = names[i].positional;
    draft.AddPart(AssetType::kModel, std::move(product));
  }
  return absl::OkStatus();
}

}  // namespace content
