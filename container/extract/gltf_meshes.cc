#include "container/extract/gltf_meshes.h"

#include <utility>

#include <algorithm>
#include <cmath>
#include "base/archive.h"
#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "format/mesh_payloads.h"

namespace content {
namespace {

// glTF wants unit normals and tangents, and quantised ones are only nearly so.
void RestoreUnitLength(size_t components, std::vector<float>& values) {
  for (size_t at = 0; at < values.size(); at += components) {
    const float length = std::hypot(values[at], values[at + 1], values[at + 2]);
    for (size_t c = 0; c < 3 && length > 0; ++c) values[at + c] /= length;
  }
}

absl::StatusOr<JsonObject> AddAttributes(const Submesh& submesh, const VertexBuffer& buffer,
                                         std::span<const Bytes> payloads, GltfOutput& output) {
  const uint32_t count = submesh.vertex_count;
  JsonObject attributes;
  for (const VertexAttribute& attribute : buffer.attributes) {
    const Semantic semantic = attribute.semantic;
    ASSIGN_OR_RETURN(std::vector<float> values,
                     ReadAttribute(submesh, buffer, semantic, attribute.set, payloads));
    const bool is_direction = &buffer == &submesh.vertices && attribute.components >= 3 &&
                              (semantic == Semantic::kNormal || semantic == Semantic::kTangent);
    if (is_direction && attribute.quantisation) RestoreUnitLength(attribute.components, values);
    AccessorShape shape{.use = AccessorShape::Use::kVertices,
                        .components = attribute.components,
                        .bounded = semantic == Semantic::kPosition};
    std::vector<uint16_t> joints;
    if (semantic == Semantic::kJoints) {
      shape.type = AccessorShape::kUint16;
      for (const float joint : values)
        joints.push_back(joint > 0 ? std::min<float>(joint, UINT16_MAX) : 0);
    }
    std::string name(SemanticName(semantic));
    if (semantic > Semantic::kTangent) name += Cat("_", int{attribute.set});
    attributes.Integer(
        name, output.AddAccessor(shape, joints.empty() ? AsBytes(values) : AsBytes(joints), count));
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

uint32_t AddIndices(const Submesh& submesh, const std::vector<uint32_t>& indices,
                    GltfOutput& output) {
  AccessorShape shape{.use = AccessorShape::Use::kIndices, .type = AccessorShape::kUint32};
  // glTF forbids the greatest value of a type as an index.
  if (submesh.index_size == 4 || submesh.vertex_count > UINT16_MAX)
    return output.AddAccessor(shape, AsBytes(indices), indices.size());
  shape.type = AccessorShape::kUint16;
  return output.AddAccessor(shape, AsBytes(std::vector<uint16_t>(indices.begin(), indices.end())),
                            indices.size());
}

absl::StatusOr<JsonObject> AddPrimitive(const Submesh& submesh, size_t lod,
                                        std::span<const Bytes> payloads, GltfOutput& output) {
  constexpr uint32_t kModes[] = {0, 1, 4};
  JsonObject primitive;
  if (submesh.index_count == 0) return primitive;
  ASSIGN_OR_RETURN(const std::vector<uint32_t> indices,
                   ReadIndices(submesh, std::min(lod, submesh.lods.size()), payloads));
  ASSIGN_OR_RETURN(const JsonObject attributes,
                   AddAttributes(submesh, submesh.vertices, payloads, output));
  std::vector<std::string> targets;
  for (const VertexBuffer& buffer : submesh.targets) {
    ASSIGN_OR_RETURN(const JsonObject target, AddAttributes(submesh, buffer, payloads, output));
    targets.push_back(target.str());
  }
  return primitive.Integer("mode", kModes[static_cast<size_t>(submesh.topology)])
      .Integer("indices", AddIndices(submesh, indices, output))
      .Object("attributes", attributes)
      .List("targets", targets);
}

}  // namespace

absl::StatusOr<GltfMeshes::Geometry> GltfMeshes::AddGeometry(const AssetKey& key) {
  ASSIGN_OR_RETURN(const auto mesh, ReadChecked(container_, key, DecodeMesh));
  std::vector<Bytes> payloads(mesh.rows.size());
  for (uint32_t row = 0; row < payloads.size(); ++row) {
    ASSIGN_OR_RETURN(payloads[row], mesh.ReadPayload(row));
  }
  Geometry geometry{.morph_count = static_cast<uint32_t>(mesh.value.targets.size())};
  for (const Submesh& submesh : mesh.value.submeshes) {
    ASSIGN_OR_RETURN(geometry.primitives.emplace_back(),
                     AddPrimitive(submesh, lod_, payloads, output_));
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
