#include "cooker/importers/gltf/meshes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/attributes.h"
#include "cooker/importers/gltf/draco.h"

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

constexpr size_t kMaxMorphTargets = 65536;
constexpr uint64_t kBytesToDescribeATarget = 256;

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

// By convention, their names are among the extras of the mesh or of its first primitive.
absl::StatusOr<std::vector<MorphTarget>> ReadTargetList(const Property& mesh) {
  size_t count = 0;
  for (const Property& primitive : mesh["primitives"].Items())
    count = std::max(count, primitive["targets"].size());
  if (count > kMaxMorphTargets)
    return mesh.Error("limit-exceeded", Cat("is past the limit of ", kMaxMorphTargets,
                                            " morph targets; remove some"));
  std::vector<MorphTarget> targets(count);
  for (size_t i = 0; i < count; ++i) targets[i].weight = mesh["weights"].At(i).Float(0);
  for (const Property& extras : {mesh["primitives"].At(0)["extras"], mesh["extras"]}) {
    if (!extras.Is(Json::Kind::kObject) || !extras["targetNames"].Is(Json::Kind::kArray)) continue;
    for (size_t i = 0; i < count; ++i) {
      if (const Property name = extras["targetNames"].At(i); name.Is(Json::Kind::kString))
        targets[i].name = name.String();
    }
  }
  return targets;
}

// Primitives may share accessors, but each is cooked to vertices of its own.
uint64_t BytesToCook(const SourceGeometry& geometry, size_t vertex_count) {
  const auto floats_of = [](const std::vector<SourceAttribute>& attributes) {
    uint64_t floats = 0;
    for (const SourceAttribute& attribute : attributes) floats += attribute.components;
    return std::max<uint64_t>(floats, 3);
  };
  uint64_t floats = floats_of(geometry.attributes);
  for (const std::vector<SourceAttribute>& target : geometry.targets) floats += floats_of(target);
  // Flat normals give each corner a vertex.
  const bool has_normals =
      geometry.attributes.size() > 1 && geometry.attributes[1].semantic == Semantic::kNormal;
  const size_t corners = geometry.indices.size();
  return (has_normals ? std::min(corners, vertex_count) : corners) * floats * sizeof(float);
}

class MeshReader {
 public:
  MeshReader(Accessors& accessors, Buffers& buffers, SourceModel& model)
      : accessors_(accessors), buffers_(buffers), model_(model) {}

  absl::Status Read(const Property& mesh) {
    SourceMesh& result = model_.meshes.emplace_back();
    result.name = mesh["name"].String();
    ASSIGN_OR_RETURN(result.targets, ReadTargetList(mesh));
    for (const Property& primitive : mesh["primitives"].Items()) {
      RETURN_IF_ERROR(buffers_.Reserve(result.targets.size() * kBytesToDescribeATarget, primitive));
      ASSIGN_OR_RETURN(const std::optional<uint32_t> geometry, GeometryOf(primitive, result));
      if (geometry)
        result.primitives.push_back({*geometry, primitive["material"].IndexInto("materials")});
    }
    return mesh.status();
  }

  bool lacked_positions() const { return lacked_positions_; }

 private:
  // Nothing for a primitive that draws nothing.
  absl::StatusOr<std::optional<uint32_t>> GeometryOf(const Property& primitive,
                                                     const SourceMesh& mesh) {
    if (!primitive["attributes"]["POSITION"].present()) {
      lacked_positions_ = true;
      primitive.Warn("empty-primitive",
                     "has no positions, and was left out; delete it or export again");
      return std::nullopt;
    }
    std::string key = Serialize(mesh.targets.size());
    for (const char* name : {"mode", "indices", "attributes", "targets"})
      key += Serialize(primitive[name].ToJson());
    key += primitive.Extension("KHR_draco_mesh_compression").ToJson();
    if (const auto known = geometries_.find(key); known != geometries_.end()) return known->second;

    ASSIGN_OR_RETURN(SourceGeometry geometry, ReadGeometry(primitive, mesh));
    if (geometry.indices.empty()) {
      primitive.Warn("empty-primitive",
                     "has too few vertices to draw anything, and was left out; delete it");
      return geometries_[key] = std::nullopt;
    }
    model_.geometries.push_back(std::move(geometry));
    return geometries_[key] = model_.geometries.size() - 1;
  }

  absl::StatusOr<SourceGeometry> ReadGeometry(const Property& primitive, const SourceMesh& mesh) {
    uint32_t mode = primitive["mode"].Unsigned(kTriangles);
    if (mode > kTriangleFan) return primitive["mode"].Reject("is no primitive mode");
    DracoPrimitive draco;
    if (NeedsDraco(primitive)) {
      ASSIGN_OR_RETURN(draco, DecodeDraco(primitive, buffers_));
      // Draco gives a list, even of what was a strip.
      if (!draco.triangles.empty()) mode = kTriangles;
    }
    SourceGeometry geometry{.label = primitive.Path(), .topology = TopologyOf(mode)};
    if (!mesh.name.empty())
      geometry.label += Cat(" (\"", Printable(TruncateUtf8(mesh.name, 100)), "\")");
    ASSIGN_OR_RETURN(geometry.attributes,
                     ReadAttributes(primitive["attributes"], draco, accessors_));
    const size_t vertex_count = geometry.attributes[0].values->size() / 3;
    for (size_t i = 0; i < mesh.targets.size(); ++i) {
      ASSIGN_OR_RETURN(geometry.targets.emplace_back(),
                       ReadMorphTarget(primitive["targets"].At(i), vertex_count, accessors_));
    }
    ASSIGN_OR_RETURN(geometry.indices,
                     ReadList(primitive, mode, vertex_count, std::move(draco.triangles)));
    RETURN_IF_ERROR(buffers_.Reserve(BytesToCook(geometry, vertex_count), primitive));
    return geometry;
  }

  absl::StatusOr<std::vector<uint32_t>> ReadList(const Property& primitive, uint32_t mode,
                                                 size_t vertex_count,
                                                 std::vector<uint32_t> decompressed) {
    std::vector<uint32_t> indices;
    if (!decompressed.empty()) {
      indices = std::move(decompressed);
    } else if (primitive["indices"].present()) {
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

  Accessors& accessors_;
  Buffers& buffers_;
  SourceModel& model_;
  std::map<std::string, std::optional<uint32_t>> geometries_;  // By mode and accessors.
  bool lacked_positions_ = false;
};

}  // namespace

absl::Status ReadMeshes(const Property& root, Accessors& accessors, Buffers& buffers,
                        SourceModel& model) {
  MeshReader reader(accessors, buffers, model);
  for (const Property& mesh : root["meshes"].Items()) RETURN_IF_ERROR(reader.Read(mesh));
  if (reader.lacked_positions() && model.geometries.empty()) {
    return root["meshes"].Error(
        "no-positions",
        "have no positions, so there is nothing to draw; export the model again with its geometry");
  }
  return root.status();
}

}  // namespace content::gltf
