#include "format/model.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "format/framed.h"

namespace content {
namespace {

constexpr uint64_t kDescriptionBytes = 24;
constexpr uint64_t kNodeBytes = 48;
constexpr uint64_t kReferenceBytes = 28;
constexpr uint64_t kSlotBytes = 17;

void ReferenceFields(auto& f, auto& reference) {
  Reserved<3> padding;
  f(reference.mesh, padding, reference.slot_offset, reference.slot_count);
}

bool AreFinite(const auto& values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return std::isfinite(value); });
}

absl::Status CheckNodes(const Model& model) {
  if (model.nodes.empty()) return ContentError("model-node", "the model has no root node");
  for (int64_t index = 0; index < std::ssize(model.nodes); ++index) {
    const ModelNode& node = model.nodes[index];
    if (index == 0 ? node.parent != -1 : node.parent < 0 || node.parent >= index) {
      return ContentError("model-node", Cat("node ", index, " has parent ", node.parent,
                                            "; parents come first, and only node 0 has none"));
    }
    if (node.mesh_reference < -1 || node.mesh_reference >= std::ssize(model.mesh_references)) {
      return ContentError("model-node",
                          Cat("node ", index, " names mesh reference ", node.mesh_reference, " of ",
                              model.mesh_references.size()));
    }
    if (!node.transform.IsFinite()) {
      return ContentError("model-node", Cat("the transform of node ", index, " is not finite"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckHandles(const Model& model) {
  for (const MeshReference& reference : model.mesh_references) {
    if (reference.mesh.type != AssetType::kMesh || reference.mesh.key.empty())
      return ContentError("model-reference", "a mesh reference names no mesh");
    if (!Fits(reference.slot_offset, reference.slot_count, model.material_slots.size()))
      return ContentError("model-reference", "a mesh reference's slots lie outside the slot table");
  }
  for (const AssetHandle& slot : model.material_slots) {
    if (!IsMaterial(slot.type) || slot.key.empty())
      return ContentError("model-reference", "a material slot names no material");
  }
  return absl::OkStatus();
}

}  // namespace

bool Transform::IsFinite() const {
  return AreFinite(translation) && AreFinite(rotation) && AreFinite(scale);
}

std::string EncodeModel(const Model& model) {
  ByteWriter data;
  for (const ModelNode& node : model.nodes) data(node);
  const auto references_offset = static_cast<uint32_t>(data.size());
  for (const MeshReference& reference : model.mesh_references) ReferenceFields(data, reference);
  const auto slots_offset = static_cast<uint32_t>(data.size());
  for (const AssetHandle& slot : model.material_slots) data(slot);
  const auto count = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  const std::string description =
      Serialize(count(model.nodes), count(model.mesh_references), count(model.material_slots),
                uint32_t{0}, references_offset, slots_offset);
  return EncodeBlob({AssetType::kModel, description, data.Take()});
}

absl::StatusOr<Model> DecodeModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(bytes));
  if (blob.type != AssetType::kModel) return WrongBlobType(blob.type, AssetType::kModel);
  const auto description = Deserialize<std::array<uint32_t, 6>>(blob.description);
  if (!description)
    return ContentError("blob-size",
                        Cat("a model's description is not ", kDescriptionBytes, " bytes"));
  const auto [nodes, references, slots, nodes_offset, references_offset, slots_offset] =
      *description;
  if (nodes_offset != 0 || references_offset != nodes * kNodeBytes ||
      slots_offset != references_offset + references * kReferenceBytes ||
      blob.data.size() != slots_offset + slots * kSlotBytes) {
    return ContentError(
        "model-layout",
        "the model's counts and offsets do not describe three tightly packed arrays");
  }
  Model model{std::vector<ModelNode>(nodes), std::vector<MeshReference>(references),
              std::vector<AssetHandle>(slots)};
  ByteReader data(blob.data);
  for (ModelNode& node : model.nodes) data(node);
  for (MeshReference& reference : model.mesh_references) ReferenceFields(data, reference);
  for (AssetHandle& slot : model.material_slots) data(slot);
  RETURN_IF_ERROR(CheckNodes(model));
  RETURN_IF_ERROR(CheckHandles(model));
  return model;
}

VirtualPath CompanionPath(const VirtualPath& model) {
  return VirtualPath::Trusted(model.str() + ".nodes");
}

}  // namespace content
