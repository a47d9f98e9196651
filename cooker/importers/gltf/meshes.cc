#include "cooker/importers/gltf/meshes.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/accessors.h"

namespace content::gltf {
namespace {

enum Mode : uint32_t {
  kPoints,
  kLines,
  kLineLoop,
  kLineStrip,
  kTriangles,
  kTriangleStrip,
  kTriangleFan
};

struct AttributeRule {
  Semantic semantic;
  bool has_sets;
  uint8_t fewest_components;
  uint8_t most_components;
};

constexpr AttributeRule kAttributeRules[] = {
    {Semantic::kPosition, false, 3, 3}, {Semantic::kNormal, false, 3, 3},
    {Semantic::kTangent, false, 4, 4},  {Semantic::kTexCoord, true, 2, 2},
    {Semantic::kColor, true, 3, 4},
};

// The set that `name` is of the rule's semantic, if it is one: 1 for "TEXCOORD_1".
std::optional<uint8_t> SetNamed(std::string_view name, const AttributeRule& rule) {
  const std::string_view semantic = SemanticName(rule.semantic);
  if (!name.starts_with(semantic)) return std::nullopt;
  uint8_t set = 0;
  if (name.size() > semantic.size())
    std::from_chars(name.data() + semantic.size() + 1, name.data() + name.size(), set);
  const bool matches = rule.has_sets ? name == Cat(semantic, "_", int{set}) : name == semantic;
  return matches ? std::optional(set) : std::nullopt;
}

Topology TopologyOf(uint32_t mode) {
  if (mode == kPoints) return Topology::kPoints;
  return mode < kTriangles ? Topology::kLines : Topology::kTriangles;
}

std::vector<uint32_t> ToList(uint32_t mode, std::vector<uint32_t> indices) {
  const size_t count = indices.size();
  std::vector<uint32_t> list;
  if (mode == kLineLoop || mode == kLineStrip) {
    for (size_t i = 0; i + 1 < count; ++i) list.insert(list.end(), {indices[i], indices[i + 1]});
    if (mode == kLineLoop && count > 1) list.insert(list.end(), {indices.back(), indices[0]});
  } else if (mode == kTriangleStrip) {
    for (size_t i = 0; i + 2 < count; ++i)
      list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
  } else if (mode == kTriangleFan) {
    for (size_t i = 0; i + 2 < count; ++i)
      list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
  } else {
    list = std::move(indices);
  }
  return list;
}

class MeshReader {
 public:
  MeshReader(Buffers& buffers, SourceModel& model)
      : buffers_(buffers), accessors_(buffers), model_(model) {}

  absl::Status Read(const Property& mesh) {
    SourceMesh& result = model_.meshes.emplace_back();
    result.name = mesh["name"].String();
    for (const Property& primitive : mesh["primitives"].Items()) {
      ASSIGN_OR_RETURN(const std::optional<uint32_t> geometry, GeometryOf(primitive, result.name));
      if (geometry)
        result.primitives.push_back({*geometry, primitive["material"].IndexInto("materials")});
    }
    return mesh.status();
  }

  bool lacked_positions() const { return lacked_positions_; }

 private:
  // Nothing for a primitive that draws nothing.
  absl::StatusOr<std::optional<uint32_t>> GeometryOf(const Property& primitive,
                                                     std::string_view mesh_name) {
    const Property position = primitive["attributes"]["POSITION"];
    if (!position.present()) {
      lacked_positions_ = true;
      primitive.Warn("empty-primitive",
                     "has no positions, and was left out; delete it or export again");
      return std::nullopt;
    }
    if (primitive.Extension("KHR_draco_mesh_compression").present() &&
        !position.ElementOf("accessors")["bufferView"].present()) {
      return primitive.Error(
          "unsupported-extension",
          "is held only as KHR_draco_mesh_compression, which is not supported; export without it");
    }
    const uint32_t mode = primitive["mode"].Unsigned(kTriangles);
    if (mode > kTriangleFan) return primitive["mode"].Reject("is no primitive mode");

    std::string key = Serialize(mode, primitive["indices"].IndexInto("accessors"));
    for (const Property& attribute : primitive["attributes"].Members())
      key += Serialize(std::string(attribute.key()), attribute.Unsigned());
    if (const auto known = geometries_.find(key); known != geometries_.end()) return known->second;

    SourceGeometry geometry{.label = primitive.Path(), .topology = TopologyOf(mode)};
    if (!mesh_name.empty())
      geometry.label += Cat(" (\"", Printable(TruncateUtf8(mesh_name, 100)), "\")");
    ASSIGN_OR_RETURN(const FloatArray positions, accessors_.ReadFloats(position));
    ASSIGN_OR_RETURN(geometry.attributes,
                     ReadAttributes(primitive["attributes"], positions.count()));
    ASSIGN_OR_RETURN(geometry.indices, ReadList(primitive, mode, positions.count()));
    if (geometry.indices.empty()) {
      primitive.Warn("empty-primitive",
                     "has too few vertices to draw anything, and was left out; delete it");
      return geometries_[key] = std::nullopt;
    }
    model_.geometries.push_back(std::move(geometry));
    return geometries_[key] = model_.geometries.size() - 1;
  }

  absl::StatusOr<std::vector<SourceAttribute>> ReadAttributes(const Property& attributes,
                                                              size_t vertex_count) {
    std::vector<SourceAttribute> result;
    for (const Property& attribute : attributes.Members()) {
      for (const AttributeRule& rule : kAttributeRules) {
        const std::optional<uint8_t> set = SetNamed(attribute.key(), rule);
        if (!set || !attribute.present()) continue;
        ASSIGN_OR_RETURN(const FloatArray array, accessors_.ReadFloats(attribute));
        if (array.components < rule.fewest_components || array.components > rule.most_components) {
          return attribute.Reject("names an accessor of the wrong type");
        }
        if (array.count() != vertex_count)
          return attribute.Reject(
              Cat("has ", array.count(), " values for ", vertex_count, " positions"));
        result.push_back({rule.semantic, *set, array.components, array.values});
      }
    }
    std::sort(result.begin(), result.end(), [](const SourceAttribute& a, const SourceAttribute& b) {
      return std::tie(a.semantic, a.set) < std::tie(b.semantic, b.set);
    });
    return result;
  }

  absl::StatusOr<std::vector<uint32_t>> ReadList(const Property& primitive, uint32_t mode,
                                                 size_t vertex_count) {
    std::vector<uint32_t> indices;
    if (primitive["indices"].present()) {
      ASSIGN_OR_RETURN(indices, accessors_.ReadIndices(primitive["indices"]));
    } else {
      RETURN_IF_ERROR(buffers_.Reserve(vertex_count * sizeof(uint32_t), primitive));
      indices.resize(vertex_count);
      std::iota(indices.begin(), indices.end(), 0);
    }
    for (const uint32_t index : indices) {
      if (index < vertex_count) continue;
      return primitive.Error("index-out-of-range",
                             Cat("uses vertex ", index, " but has only ", vertex_count,
                                 "; export the mesh again, without primitive restart"));
    }
    std::vector<uint32_t> list = ToList(mode, std::move(indices));
    if (const size_t spare = list.size() % CornersOf(TopologyOf(mode)); spare != 0) {
      primitive.Warn(
          "incomplete-primitive",
          "ends with part of a line or triangle, which was left out; export the mesh again");
      list.resize(list.size() - spare);
    }
    return list;
  }

  Buffers& buffers_;
  Accessors accessors_;
  SourceModel& model_;
  std::map<std::string, std::optional<uint32_t>> geometries_;  // By mode and accessors.
  bool lacked_positions_ = false;
};

}  // namespace

absl::Status ReadMeshes(const Property& root, Buffers& buffers, SourceModel& model) {
  MeshReader reader(buffers, model);
  for (const Property& mesh : root["meshes"].Items()) RETURN_IF_ERROR(reader.Read(mesh));
  if (reader.lacked_positions() && model.geometries.empty()) {
    return root["meshes"].Error(
        "no-positions",
        "have no positions, so there is nothing to draw; export the model again with its geometry");
  }
  return root.status();
}

}  // namespace content::gltf
