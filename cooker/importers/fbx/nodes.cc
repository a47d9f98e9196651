#include "cooker/importers/fbx/nodes.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/fbx/attachments.h"

namespace content::fbx {
namespace {

constexpr double kScaleAlongOwnAxes = 0;
constexpr double kScaleAsMatrix = 1;
constexpr double kScaleIgnored = 2;

// MotionBuilder's handles are no part of the scene.
bool IsEffector(const Object& model) {
  return model.kind == "IKEffector" || model.kind == "FKEffector";
}

// The first, where the file gives several.
const Object* ParentOf(const Object& model, const Object& root) {
  for (const auto& [target, property] : model.targets) {
    if (property.empty() && (target == &root || target->type == "Model")) return target;
  }
  return nullptr;
}

absl::Status CheckNoCycle(const std::map<const Object*, const Object*>& parents,
                          const Document& document) {
  std::map<const Object*, const Object*> first_reached_from;
  for (const Object& start : document.objects()) {
    const Object* at = &start;
    while (parents.contains(at) && first_reached_from.emplace(at, &start).second)
      at = parents.at(at);
    if (parents.contains(at) && first_reached_from.at(at) == &start)
      return ContentError("node-cycle",
                          Cat("the node ", Printable(at->name),
                              " is its own ancestor; mend the parenting and export again"));
  }
  return absl::OkStatus();
}

// Depth first, in the file's order.
absl::StatusOr<Hierarchy> ListNodes(Document& document) {
  std::map<const Object*, const Object*> parents;
  std::vector<const Object*> roots = document.root().Attached("Model");
  for (const Object& object : document.objects()) {
    if (object.type != "Model") continue;
    const Object* parent = parents[&object] = ParentOf(object, document.root());
    // Cameras with no parent are the tool's own views.
    if (parent == nullptr && !object.kind.starts_with("Camera")) roots.push_back(&object);
  }
  RETURN_IF_ERROR(CheckNoCycle(parents, document));

  Hierarchy hierarchy;
  std::vector<Node> pending;
  const auto queue = [&](const std::vector<const Object*>& models, std::optional<uint32_t> parent) {
    const Object* above = parent ? hierarchy.nodes[*parent].model : &document.root();
    for (auto model = models.rbegin(); model != models.rend(); ++model) {
      if (parents[*model] == above || parents[*model] == nullptr) {
        if (!IsEffector(**model)) pending.push_back({*model, parent});
      } else {
        document.left_out.Add(
            "node", (*model)->name,
            "has several parents, and is only below the first; make a copy for each");
      }
    }
  };
  queue(roots, std::nullopt);
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    if (!hierarchy.positions.emplace(node.model, hierarchy.nodes.size()).second) continue;
    if (hierarchy.nodes.size() == kMaxNodes)
      return ContentError("limit-exceeded", Cat("the model is past the limit of ", kMaxNodes,
                                                " nodes; split it into several files"));
    hierarchy.nodes.push_back(node);
    queue(node.model->Attached("Model"), hierarchy.nodes.size() - 1);
  }
  return hierarchy;
}

void ReadTransform(const Properties& properties, std::vector<Node>& nodes, Node& node) {
  const auto vector = [&](std::string_view name, double otherwise = 0) {
    return properties.Vector(name).value_or(glm::dvec3(otherwise));
  };
  for (size_t part = 0; part < kPartCount; ++part)
    node.rest[part] = vector(kPartNames[part], part == kScale ? 1 : 0);
  node.has_rotation_space = properties.Number("RotationActive", 1) != 0 &&
                            properties.Number("RotationSpaceForLimitOnly", 0) == 0;
  if (node.has_rotation_space)
    node.order = static_cast<int>(std::clamp(properties.Number("RotationOrder", 0), 0.0, 6.0));
  node.geometric = glm::scale(glm::translate(glm::dmat4(1), vector("GeometricTranslation")) *
                                  glm::mat4_cast(FromAngles(vector("GeometricRotation"))),
                              vector("GeometricScaling", 1));
  const double inherits = properties.Number("InheritType", kScaleAsMatrix);
  if (!node.parent || (inherits != kScaleAlongOwnAxes && inherits != kScaleIgnored)) return;
  node.undoes_parent_scale = nodes[*node.parent].is_undone = true;
  node.scale_source = inherits == kScaleIgnored ? nodes[*node.parent].scale_source : node.parent;
}

// A node that has more than its camera or light gets a child to turn.
SourceNode& Holder(uint32_t index, const glm::dquat& aim, const char* name, Node& node,
                   SourceModel& model) {
  SourceNode& owner = model.nodes[index];
  if (owner.children.empty() && node.model->Attached("Geometry").empty() && !owner.camera) {
    node.aim = aim;
    return owner;
  }
  owner.children.push_back(model.nodes.size());
  const glm::quat turn(glm::conjugate(node.aim) * aim);
  return model.nodes.emplace_back(SourceNode{name, {.rotation = {turn.x, turn.y, turn.z, turn.w}}});
}

// A camera looks along +X, and a light shines along -Y.
void ReadAttachments(uint32_t index, Node& node, Document& document, SourceModel& model) {
  constexpr double kHalf = std::numbers::sqrt2 / 2;
  if (const auto lenses = node.model->Attached("NodeAttribute", "Camera"); !lenses.empty())
    Holder(index, {kHalf, 0, -kHalf, 0}, "Camera", node, model).camera =
        ReadCamera(*lenses.back(), document);
  if (const auto lamps = node.model->Attached("NodeAttribute", "Light"); !lamps.empty())
    Holder(index, {kHalf, -kHalf, 0, 0}, "Light", node, model).light =
        ReadLight(*lamps.back(), node.model->name, document);
}

std::string NameOf(const Object& model) {
  if (!model.name.empty()) return model.name;
  const std::vector<const Object*> meshes = model.Attached("Geometry");
  return meshes.size() == 1 ? meshes[0]->name : "";
}

}  // namespace

absl::StatusOr<Hierarchy> ReadNodes(Document& document, SourceModel& model) {
  ASSIGN_OR_RETURN(Hierarchy hierarchy, ListNodes(document));
  for (Node& node : hierarchy.nodes) {
    const Properties properties = document.PropertiesOf(*node.model, "FbxNode");
    ReadTransform(properties, hierarchy.nodes, node);
    if (node.parent) model.nodes[*node.parent].children.push_back(model.nodes.size());
    const std::string_view kind = node.model->kind;
    model.nodes.push_back(
        {.name = NameOf(*node.model),
         .extras = ReadUserProperties(properties, document),
         .is_bone = kind == "LimbNode" || kind == "Limb",
         .is_hidden = properties.Number("Visibility", 1) == 0 || properties.Number("Show", 1) == 0,
         .shares_hiding =
             !document.from_blender() && properties.Number("Visibility Inheritance", 1) != 0,
         .is_lod_group = kind == "LodGroup"});
  }
  for (uint32_t i = 0; i < hierarchy.nodes.size(); ++i)
    ReadAttachments(i, hierarchy.nodes[i], document, model);
  return hierarchy;
}

}  // namespace content::fbx
