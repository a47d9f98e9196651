#include "cooker/importers/assimp/nodes.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/attachments.h"
#include "cooker/importers/mesh/decompose.h"

namespace content::assimp {
namespace {

// What a node of a chain is for, such as "RotationPivot"; "" for any other node.
std::string_view RoleOf(std::string_view name) {
  constexpr std::string_view kMark = "_$AssimpFbx$_";
  const size_t mark = name.rfind(kMark);
  return mark == std::string_view::npos ? "" : name.substr(mark + kMark.size());
}

absl::StatusOr<NodePose> PoseOf(const aiNode& node, Diagnostics& diagnostics) {
  const std::array<float, 16> matrix = ByColumn(node.mTransformation);
  const auto label = [&] {
    const std::string_view name = GivenName(node.mName);
    return Cat("the node \"", Printable(name.substr(0, name.find("_$"))), "\"");
  };
  if (!std::all_of(matrix.begin(), matrix.end(), [](float value) { return std::isfinite(value); }))
    return ContentError(
        "invalid-transform",
        Cat(label(), " has a transform that is NaN or infinite; reset it and export again"));
  // Decomposing would turn a mirror into a rotation, which does not commute with the pivots.
  if (RoleOf(node.mName.C_Str()) == "Scaling")
    return NodePose{.scale = {matrix[0], matrix[5], matrix[10]}};
  const auto [transform, exact] = Decompose(matrix);
  if (!exact)
    diagnostics.push_back(
        {Severity::kWarning, "sheared-node", "",
         Cat(label(), " is sheared, which was left out; apply its transform and export again")});
  const auto& [t, r, s] = transform;
  return NodePose{{t[0], t[1], t[2]}, {r[3], r[0], r[1], r[2]}, {s[0], s[1], s[2]}};
}

// For COLLADA and 3DS, assimp puts units and axes in the root's transform. False if it holds more.
bool TakeUnitsAndAxes(const aiMatrix4x4& root, SourceModel& model) {
  const std::array<float, 16> matrix = ByColumn(root);
  const float unit = std::max({std::abs(root.a1), std::abs(root.b1), std::abs(root.c1)});
  if (!std::isnormal(unit) || root.a4 != 0 || root.b4 != 0 || root.c4 != 0) return false;
  std::array<float, 9> axes{};
  for (size_t i = 0; i < axes.size(); ++i) {
    const float value = matrix[i / 3 * 4 + i % 3] / unit;
    if (value != 0 && std::abs(value) != 1) return false;
    axes[i] = value + 0.0F;
  }
  if (std::count(axes.begin(), axes.end(), 0) != 6 ||
      std::abs((root * (1 / unit)).Determinant()) == 0)
    return false;
  model.metres_per_unit = unit;
  model.to_y_up = axes;
  return true;
}

std::string NameOf(const aiNode& node, const Loaded& loaded) {
  std::string_view name = GivenName(node.mName);
  if (name == "source" + loaded.extension) name = "";
  // assimp numbers the meshes of a 3DS file.
  if (name.empty() && loaded.extension != ".3ds" && node.mNumMeshes == 1 &&
      node.mMeshes[0] < loaded.scene->mNumMeshes)
    name = GivenName(loaded.scene->mMeshes[node.mMeshes[0]]->mName);
  return std::string(name);
}

// A chain in progress.
struct Pending {
  const aiNode* next = nullptr;
  TreeNode chain;
};

absl::Status Walk(std::vector<Pending> pending, const Loaded& loaded, Tree& tree,
                  SourceModel& model) {
  while (!pending.empty()) {
    auto [node, chain] = std::move(pending.back());
    pending.pop_back();
    const std::string_view role = RoleOf(node->mName.C_Str());
    if (!role.starts_with("Geometric")) {
      ASSIGN_OR_RETURN(const NodePose rest, PoseOf(*node, model.diagnostics));
      chain.steps.push_back({node->mName.C_Str(), rest});
    } else if (!role.ends_with("Inverse")) {
      chain.geometric *= node->mTransformation;
    }
    if (role.empty()) {
      const auto index = static_cast<uint32_t>(tree.nodes.size());
      if (index == kMaxNodes)
        return ContentError("limit-exceeded", Cat("the model is past the limit of ", kMaxNodes,
                                                  " nodes; split it into several files"));
      if (chain.parent) model.nodes[*chain.parent].children.push_back(index);
      for (const Step& step : chain.steps) tree.by_step_name.emplace(step.name, index);
      chain.node = node;
      tree.nodes.push_back(std::exchange(chain, {.parent = index}));
      model.nodes.push_back({.name = NameOf(*node, loaded)});
    }
    for (size_t i = node->mNumChildren; i-- > 0;) pending.push_back({node->mChildren[i], chain});
  }
  return absl::OkStatus();
}

// Only a scale and its pivot come after a chain's rotations, so the product never shears.
NodePose Compose(const Tree& tree, uint32_t node, const Tree::Animated& animated) {
  NodePose whole;
  for (const Step& step : tree.nodes[node].steps) {
    const NodePose pose = animated(node, step).value_or(step.rest);
    whole.translation += whole.rotation.Rotate(whole.scale.SymMul(pose.translation));
    whole.rotation = whole.rotation * pose.rotation;
    whole.scale = whole.scale.SymMul(pose.scale);
  }
  return whole;
}

}  // namespace

std::optional<uint32_t> Tree::Find(std::string_view name) const {
  const auto found = by_step_name.lower_bound(name);
  return found == by_step_name.end() || found->first != name ? std::nullopt
                                                             : std::optional(found->second);
}

std::optional<uint32_t> Tree::CompensatedBy(uint32_t node) const {
  return nodes[node].fbx != nullptr && nodes[node].fbx->ignores_parent_scale ? nodes[node].parent
                                                                             : std::nullopt;
}

Transform Tree::TransformOf(uint32_t node, const Animated& animated) const {
  NodePose pose = Compose(*this, node, animated);
  if (const std::optional<uint32_t> parent = CompensatedBy(node)) {
    const aiVector3t<double> scale = Compose(*this, *parent, animated).scale;
    for (unsigned c = 0; c < 3; ++c) pose.scale[c] /= scale[c] == 0 ? 1 : std::abs(scale[c]);
  }
  const aiQuaterniont<double> r = pose.rotation * nodes[node].aim;
  const aiVector3D t = pose.translation;
  const aiVector3D s = pose.scale;
  return {{t.x, t.y, t.z}, UnitQuaternion({r.x, r.y, r.z, r.w}), {s.x, s.y, s.z}};
}

absl::StatusOr<Tree> ReadNodes(const Loaded& loaded, SourceModel& model) {
  const aiNode& root = *loaded.scene->mRootNode;
  std::vector<Pending> pending;
  if (root.mNumMeshes == 0 && TakeUnitsAndAxes(root.mTransformation, model)) {
    for (size_t i = root.mNumChildren; i-- > 0;) pending.push_back({root.mChildren[i]});
  } else {
    pending.push_back({&root});
  }
  Tree tree;
  RETURN_IF_ERROR(Walk(std::move(pending), loaded, tree, model));
  if (loaded.extension == ".fbx") {
    model.metres_per_unit = loaded.fbx.metres_per_unit;
    model.to_y_up = loaded.fbx.to_y_up;
    if (loaded.fbx.nodes.size() != tree.nodes.size())
      return ContentError(
          "invalid-model",
          "assimp cannot read some of the file's nodes; export it again, or as glTF");
    for (size_t i = 0; i < tree.nodes.size(); ++i) tree.nodes[i].fbx = &loaded.fbx.nodes[i];
  }
  ReadAttachments(loaded, tree, model);
  for (uint32_t i = 0; i < tree.nodes.size(); ++i)
    model.nodes[i].transform =
        tree.TransformOf(i, [](uint32_t, const Step&) { return std::nullopt; });
  return tree;
}

std::string_view GivenName(const aiString& name) {
  const std::string_view text = name.C_Str();
  for (const char* start : {"$ColladaAutoName$", "$$$DUMMY", "%%%DEFAULT", "<3DS", "<STL_",
                            "3DSMesh_", "UNNAMED", "combinedAnim_"}) {
    if (text.starts_with(start)) return "";
  }
  return text == "defaultobject" || text == AI_DEFAULT_MATERIAL_NAME ? "" : text;
}

std::array<float, 16> ByColumn(const aiMatrix4x4& matrix) {
  std::array<float, 16> columns{};
  for (unsigned i = 0; i < columns.size(); ++i) columns[i] = matrix[i % 4][i / 4];
  return columns;
}

}  // namespace content::assimp
