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

absl::StatusOr<NodePose> PoseOf(const aiNode& node, Diagnostics& diagnostics) {
  const std::array<float, 16> matrix = ByColumn(node.mTransformation);
  const auto label = [&] { return Cat("the node \"", Printable(GivenName(node.mName)), "\""); };
  if (!std::all_of(matrix.begin(), matrix.end(), [](float value) { return std::isfinite(value); }))
    return ContentError(
        "invalid-transform",
        Cat(label(), " has a transform that is NaN or infinite; reset it and export again"));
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

}  // namespace

Transform TreeNode::TransformAt(const NodePose& pose) const {
  const aiQuaterniont<double> r = pose.rotation * aim;
  // Adding zero turns -0 into 0.
  const aiVector3D t = aiVector3t<double>() + pose.translation;
  const aiVector3D s = pose.scale;
  return {{t.x, t.y, t.z}, UnitQuaternion({r.x, r.y, r.z, r.w}), {s.x, s.y, s.z}};
}

std::optional<uint32_t> Tree::Find(std::string_view name) const {
  const auto found = by_name.lower_bound(name);
  return found == by_name.end() || found->first != name ? std::nullopt
                                                        : std::optional(found->second);
}

absl::StatusOr<Tree> ReadNodes(const Loaded& loaded, SourceModel& model) {
  std::vector<std::pair<const aiNode*, std::optional<uint32_t>>> pending;
  const auto queue_children = [&](const aiNode& node, std::optional<uint32_t> parent) {
    for (size_t i = node.mNumChildren; i-- > 0;) pending.emplace_back(node.mChildren[i], parent);
  };
  const aiNode& root = *loaded.scene->mRootNode;
  if (root.mNumMeshes == 0 && TakeUnitsAndAxes(root.mTransformation, model)) {
    queue_children(root, std::nullopt);
  } else {
    pending.emplace_back(&root, std::nullopt);
  }
  Tree tree;
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const auto index = static_cast<uint32_t>(tree.nodes.size());
    if (index == kMaxNodes)
      return ContentError("limit-exceeded", Cat("the model is past the limit of ", kMaxNodes,
                                                " nodes; split it into several files"));
    ASSIGN_OR_RETURN(const NodePose rest, PoseOf(*node, model.diagnostics));
    if (parent) model.nodes[*parent].children.push_back(index);
    tree.by_name.emplace(node->mName.C_Str(), index);
    tree.nodes.push_back({node, rest});
    model.nodes.push_back({.name = NameOf(*node, loaded)});
    queue_children(*node, index);
  }
  ReadAttachments(loaded, tree, model);
  for (uint32_t i = 0; i < tree.nodes.size(); ++i)
    model.nodes[i].transform = tree.nodes[i].TransformAt(tree.nodes[i].rest);
  return tree;
}

std::string_view GivenName(const aiString& name) {
  const std::string_view text = name.C_Str();
  for (const char* start : {"$ColladaAutoName$", "$$$DUMMY", "%%%DEFAULT", "<3DS", "<STL_",
                            "3DSMesh_", "UNNAMED", "combinedAnim_"}) {
    if (text.starts_with(start)) return "";
  }
  return text == AI_DEFAULT_MATERIAL_NAME ? "" : text;
}

std::array<float, 16> ByColumn(const aiMatrix4x4& matrix) {
  std::array<float, 16> columns{};
  for (unsigned i = 0; i < columns.size(); ++i) columns[i] = matrix[i % 4][i / 4];
  return columns;
}

}  // namespace content::assimp
