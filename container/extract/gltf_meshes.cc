#include "container/extract/gltf_meshes.h"

#include <utility>

#include "base/archive.h"
#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"

namespace content {
namespace {

absl::StatusOr<JsonObject> AddAttributes(const CheckedAsset<Mesh>& mesh, const VertexBuffer& buffer,
                                         uint32_t count, GltfOutput& output) {
  ASSIGN_OR_RETURN(const Bytes bytes, mesh.ReadPayload(buffer.row));
  JsonObject attributes;
  for (const VertexAttribute& attribute : buffer.attributes) {
    const bool is_float = attribute.type == ComponentType::kFloat32;
    const AccessorShape shape{.use = AccessorShape::Use::kVertices,
                              .type = is_float ? AccessorShape::kFloat : AccessorShape::kUint16,
                              .components = attribute.components,
                              .normalized = !is_float && attribute.semantic != Semantic::kJoints,
                              .bounded = is_float && attribute.semantic == Semantic::kPosition};
    std::string name(SemanticName(attribute.semantic));
    if (attribute.semantic > Semantic::kTangent) name += Cat("_", int{attribute.set});
    attributes.Integer(name, output.AddAccessor(shape, bytes.view().substr(attribute.offset), count,
                                                buffer.stride));
  }
  if (!attributes.empty()) return attributes;
  // A morph target that moves nothing still needs an attribute. One with no view is all zeros.
  const std::array<float, 3> zero{};
  return attributes.Integer(
      "POSITION", output.Add("accessors", JsonObject()
                                              .Integer("componentType", AccessorShape::kFloat)
                                              .Integer("count", count)
                                              .Text("type", "VEC3")
                                              .Numbers("min", zero)
                                              .Numbers("max", zero)));
}

uint32_t AddIndices(const Submesh& submesh, std::string_view bytes, GltfOutput& output) {
  AccessorShape shape{.use = AccessorShape::Use::kIndices, .type = AccessorShape::kUint32};
  if (submesh.index_size == 4) return output.AddAccessor(shape, bytes, submesh.index_count);
  // glTF forbids the greatest value of a type as an index.
  if (submesh.vertex_count > UINT16_MAX) {
    std::vector<uint32_t> wide(submesh.index_count);
    for (size_t i = 0; i < wide.size(); ++i) wide[i] = LoadAt<uint16_t>(bytes, 2 * i);
    return output.AddAccessor(shape, AsBytes(wide), wide.size());
  }
  shape.type = AccessorShape::kUint16;
  return output.AddAccessor(shape, bytes, submesh.index_count);
}

absl::StatusOr<JsonObject> AddPrimitive(const CheckedAsset<Mesh>& mesh, const Submesh& submesh,
                                        GltfOutput& output) {
  constexpr uint32_t kModes[] = {0, 1, 4};
  JsonObject primitive;
  if (submesh.index_count == 0) return primitive;
  ASSIGN_OR_RETURN(const Bytes indices, mesh.ReadPayload(submesh.index_row));
  RETURN_IF_ERROR(CheckIndices(submesh, indices.view()));
  ASSIGN_OR_RETURN(const JsonObject attributes,
                   AddAttributes(mesh, submesh.vertices, submesh.vertex_count, output));
  std::vector<std::string> targets;
  for (const VertexBuffer& buffer : submesh.targets) {
    ASSIGN_OR_RETURN(const JsonObject target,
                     AddAttributes(mesh, buffer, submesh.vertex_count, output));
    targets.push_back(target.str());
  }
  return primitive.Integer("mode", kModes[static_cast<size_t>(submesh.topology)])
      .Integer("indices", AddIndices(submesh, indices.view(), output))
      .Object("attributes", attributes)
      .List("targets", targets);
}

}  // namespace

absl::StatusOr<GltfMeshes::Geometry> GltfMeshes::AddGeometry(const AssetKey& key) {
  ASSIGN_OR_RETURN(const auto mesh, ReadChecked(container_, key, DecodeMesh));
  Geometry geometry{.morph_count = static_cast<uint32_t>(mesh.value.targets.size())};
  for (const Submesh& submesh : mesh.value.submeshes) {
    ASSIGN_OR_RETURN(geometry.primitives.emplace_back(), AddPrimitive(mesh, submesh, output_));
  }
  std::vector<float> weights;
  std::vector<std::string> names;
  for (const MorphTarget& target : mesh.value.targets) {
    weights.push_back(target.weight);
    names.push_back(QuoteJson(target.name));
  }
  geometry.mesh.Text("name", PartName(container_, key))
      .Numbers("weights", weights)
      .Object("extras", JsonObject().List("targetNames", names));
  return geometry;
}

absl::StatusOr<std::optional<GltfMesh>> GltfMeshes::Add(const SceneMesh& use,
                                                        const References& references) {
  const AssetKey& key = references.handles[use.mesh].key;
  if (!geometry_.contains(key)) {
    ASSIGN_OR_RETURN(geometry_[key], AddGeometry(key));
  }
  const Geometry& geometry = geometry_[key];
  std::vector<std::string> primitives;
  for (size_t i = 0; i < geometry.primitives.size(); ++i) {
    JsonObject primitive = geometry.primitives[i];
    if (primitive.empty()) continue;
    if (i < use.materials.size()) {
      ASSIGN_OR_RETURN(const uint32_t material,
                       materials_.Add(references.handles[use.materials[i]].key));
      primitive.Integer("material", material);
    }
    primitives.push_back(primitive.str());
  }
  if (primitives.empty()) return std::nullopt;
  return GltfMesh{
      output_.AddOnce("meshes", JsonObject(geometry.mesh).List("primitives", primitives)),
      geometry.morph_count};
}

}  // namespace content
