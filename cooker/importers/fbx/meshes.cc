#include "cooker/importers/fbx/meshes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/fbx/geometry.h"
#include "cooker/importers/fbx/materials.h"
#include "cooker/importers/fbx/shape_normals.h"
#include "cooker/importers/fbx/skinning.h"

namespace content::fbx {
namespace {

// Applies a geometric transform, and keeps the exact bits where there is none.
class Baker {
 public:
  explicit Baker(const glm::dmat4& matrix)
      : matrix_(matrix),
        linear_(matrix),
        is_identity_(matrix == glm::dmat4(1)),
        for_normals_(glm::determinant(linear_) == 0 ? linear_
                                                    : glm::transpose(glm::inverse(linear_))) {}

  bool mirrors() const { return glm::determinant(linear_) < 0; }
  glm::vec3 Position(const glm::vec3& v) const {
    return is_identity_ ? v : Narrow(matrix_ * glm::dvec4(v, 1));
  }
  glm::vec3 Offset(const glm::vec3& v) const {
    return is_identity_ ? v : Narrow(linear_ * glm::dvec3(v));
  }
  glm::vec3 Normal(const glm::vec3& v) const {
    if (!std::isfinite(glm::dot(v, v))) return glm::vec3(0);
    return is_identity_ ? v : UnitNormal(v);
  }
  glm::vec3 UnitNormal(const glm::vec3& v) const {
    const glm::dvec3 turned = for_normals_ * glm::dvec3(v);
    return std::isnormal(glm::length(turned)) ? glm::vec3(glm::normalize(turned)) : glm::vec3(0);
  }

 private:
  static glm::vec3 Narrow(const glm::dvec3& v) {
    return {ToFloat(v.x), ToFloat(v.y), ToFloat(v.z)};
  }

  glm::dmat4 matrix_;
  glm::dmat3 linear_;
  bool is_identity_;
  glm::dmat3 for_normals_;
};

glm::vec3 VectorAt(const std::vector<float>& values, size_t index) {
  return {values[index * 3], values[index * 3 + 1], values[index * 3 + 2]};
}

// The faces of one material's slot.
struct Patch {
  int64_t slot = 0;
  std::vector<uint32_t> faces;
  std::vector<uint32_t> corners;
  SourceGeometry geometry;
  std::vector<uint32_t> added;  // Positions among the model's geometries.
};

// In the order in which the slots are first used.
std::vector<Patch> SplitBySlot(const Geometry& geometry) {
  std::vector<Patch> patches;
  std::map<int64_t, size_t> by_slot;
  for (uint32_t face = 0; face < geometry.faces.size(); ++face) {
    const auto [entry, is_new] = by_slot.try_emplace(geometry.slots[face], patches.size());
    if (is_new) patches.push_back({entry->first});
    Patch& patch = patches[entry->second];
    patch.faces.push_back(face);
    for (uint32_t c = geometry.faces.starts[face]; c < geometry.faces.starts[face + 1]; ++c)
      patch.corners.push_back(c);
  }
  return patches;
}

std::vector<SourceAttribute> AttributesOf(const Geometry& geometry,
                                          const std::vector<uint32_t>& corners,
                                          const Baker& baker) {
  std::vector<SourceAttribute> attributes;
  const auto add = [&](Semantic semantic, size_t set, size_t width, const auto& value_at) {
    attributes.push_back(MakeAttribute(semantic, set, width, corners.size(),
                                       [&](size_t i) { return value_at(size_t{corners[i]}); }));
  };
  add(Semantic::kPosition, 0, 3, [&](size_t c) {
    return baker.Position(VectorAt(geometry.positions, geometry.faces.vertices[c]));
  });
  if (!geometry.normals.empty())
    add(Semantic::kNormal, 0, 3,
        [&](size_t c) { return baker.Normal(VectorAt(geometry.normals, c)); });
  for (size_t set = 0; set < geometry.uv_sets.size(); ++set)
    add(Semantic::kTexCoord, set, 2, [&](size_t c) { return &geometry.uv_sets[set][c * 2]; });
  for (size_t set = 0; set < geometry.color_sets.size(); ++set)
    add(Semantic::kColor, set, 4, [&](size_t c) { return &geometry.color_sets[set][c * 4]; });
  return attributes;
}

// What a shape adds to each vertex; empty if the shape has no such array.
absl::StatusOr<std::vector<float>> ReadOffsets(const Shape& shape, const char* name,
                                               const Geometry& geometry, Document& document) {
  ASSIGN_OR_RETURN(const auto indices, document.Wholes(shape.record->Child("Indexes")));
  ASSIGN_OR_RETURN(const auto values, document.Numbers(shape.record->Child(name)));
  if (values.empty()) return std::vector<float>();
  if (values.size() != indices.size() * 3)
    return Damaged("a blend shape has not one offset for each index");
  RETURN_IF_ERROR(document.allowance.Take(geometry.positions.size() * sizeof(float)));
  std::vector<float> offsets(geometry.positions.size());
  for (size_t i = 0; i < indices.size(); ++i) {
    if (static_cast<uint64_t>(indices[i]) >= geometry.vertex_count()) continue;
    const double share = shape.mask.size() == indices.size() ? shape.mask[i] / 100 : 1;
    for (size_t c = 0; c < 3; ++c)
      offsets[indices[i] * 3 + c] += ToFloat(values[i * 3 + c] * share);
  }
  return offsets;
}

// Flat normals, for which `shading` is empty, are made later.
absl::Status AddTarget(const Shape& shape, const Object& object, const Geometry& geometry,
                       const std::optional<ShapeNormals>& shading, const Baker& baker,
                       Document& document, std::vector<Patch>& patches) {
  std::vector<float> moves;
  std::vector<float> turns;
  if (shape.geometry == &object && shape.record != nullptr) {
    ASSIGN_OR_RETURN(moves, ReadOffsets(shape, "Vertices", geometry, document));
    ASSIGN_OR_RETURN(turns, ReadOffsets(shape, "Normals", geometry, document));
  }
  const std::vector<uint32_t>& vertices = geometry.faces.vertices;
  RETURN_IF_ERROR(
      document.allowance.Take(vertices.size() * 6 * sizeof(float) + patches.size() * 128));
  const std::vector<float> normals =
      shading && !moves.empty() ? shading->Of(moves, turns) : std::vector<float>();
  for (Patch& patch : patches) {
    const std::vector<uint32_t>& corners = patch.corners;
    std::vector<SourceAttribute>& target = patch.geometry.targets.emplace_back();
    target.push_back(MakeAttribute(Semantic::kPosition, 0, 3, corners.size(), [&](size_t i) {
      return moves.empty() ? glm::vec3(0) : baker.Offset(VectorAt(moves, vertices[corners[i]]));
    }));
    if (normals.empty()) continue;
    target.push_back(MakeAttribute(Semantic::kNormal, 0, 3, corners.size(), [&](size_t i) {
      return baker.UnitNormal(VectorAt(normals, corners[i])) -
             baker.UnitNormal(VectorAt(geometry.normals, corners[i]));
    }));
  }
  return absl::OkStatus();
}

void AddInfluences(const std::vector<SourceAttribute>& by_vertex, const Geometry& geometry,
                   Patch& patch) {
  for (const SourceAttribute& all : by_vertex)
    patch.geometry.attributes.push_back(
        MakeAttribute(all.semantic, all.set, all.components, patch.corners.size(), [&](size_t i) {
          return &(*all.values)[size_t{geometry.faces.vertices[patch.corners[i]]} * all.components];
        }));
}

void MoveToModel(const Geometry& geometry, const Baker& baker, Patch& patch, SourceModel& model) {
  PrimitiveLists lists(std::move(patch.geometry));
  std::iota(patch.corners.begin(), patch.corners.end(), 0);
  std::span<const uint32_t> left = patch.corners;
  for (const uint32_t face : patch.faces) {
    const size_t size = geometry.faces.starts[face + 1] - geometry.faces.starts[face];
    lists.Add(left.first(size));
    left = left.subspan(size);
  }
  patch = {.slot = patch.slot, .added = lists.MoveTo(model, baker.mirrors())};
}

class MeshReader {
 public:
  MeshReader(const Hierarchy& hierarchy, Document& document, SourceModel& model)
      : hierarchy_(hierarchy), document_(document), model_(model), materials_(document, model) {}

  absl::Status ReadNode(uint32_t index) {
    const Node& node = hierarchy_.nodes[index];
    std::vector<const Object*> objects = node.model->Attached("Geometry");
    std::erase_if(objects,
                  [](const Object* one) { return one->kind != "Mesh" && one->kind != "Line"; });
    if (objects.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(Shapes shapes, ReadShapes(objects, document_));
    Skinning skinning(index, hierarchy_, document_);
    for (const Object* object : objects) RETURN_IF_ERROR(skinning.AddJoints(*object));

    SourceMesh mesh{.name = objects[0]->name.empty() ? model_.nodes[index].name : objects[0]->name,
                    .targets = shapes.targets};
    const std::vector<const Object*> slots = node.model->Attached("Material");
    std::string mesh_key;
    for (const Object* object : objects) {
      // Joint numbers belong to one node's skin, and targets to one list of geometries.
      const bool is_own = !skinning.empty() || (objects.size() > 1 && !shapes.list.empty());
      const auto [entry, is_new] = read_.try_emplace(
          {object, Serialize(std::bit_cast<std::array<double, 16>>(node.geometric),
                             is_own ? index + 1 : 0)});
      Read& read = entry->second;
      if (is_new) {
        ASSIGN_OR_RETURN(read, ReadPatches(*object, index, shapes, skinning));
      }
      RETURN_IF_ERROR(document_.allowance.Take(read.patches.size() * 64));
      for (const Patch& patch : read.patches) {
        std::optional<uint32_t> material;
        if (static_cast<uint64_t>(patch.slot) < slots.size()) {
          ASSIGN_OR_RETURN(material, materials_.Add(*slots[patch.slot], read.uv_names));
        }
        AddPrimitives(patch.added, material, model_, mesh);
        mesh_key += Serialize(patch.added, material);
      }
    }
    if (mesh.primitives.empty()) return absl::OkStatus();
    const auto [entry, is_new] = meshes_.try_emplace(mesh_key, model_.meshes.size());
    if (is_new) model_.meshes.push_back(std::move(mesh));
    model_.nodes[index].mesh = entry->second;
    skinning.AddTo(model_, skins_);
    if (!shapes.list.empty()) shapes_[index] = std::move(shapes);
    return absl::OkStatus();
  }

  std::map<uint32_t, Shapes> TakeShapes() { return std::move(shapes_); }

 private:
  struct Read {
    std::vector<Patch> patches;
    std::vector<std::string_view> uv_names;
  };

  absl::StatusOr<Read> ReadPatches(const Object& object, uint32_t node, const Shapes& shapes,
                                   Skinning& skinning) {
    const std::string& name = model_.nodes[node].name;
    ASSIGN_OR_RETURN(const Geometry geometry, ReadGeometry(object, name, document_));
    ASSIGN_OR_RETURN(const std::vector<SourceAttribute> influences,
                     skinning.Influences(object, geometry, model_));
    const Baker baker(hierarchy_.nodes[node].geometric);
    std::vector<Patch> patches = SplitBySlot(geometry);
    RETURN_IF_ERROR(document_.allowance.Take(
        geometry.faces.vertices.size() * 16 * (2 + influences.size()) + patches.size() * 1024));
    for (Patch& patch : patches) {
      patch.geometry = {.label = MeshLabel(name),
                        .attributes = AttributesOf(geometry, patch.corners, baker)};
      AddInfluences(influences, geometry, patch);
    }
    std::optional<ShapeNormals> shading;
    if (!shapes.list.empty() && !geometry.normals.empty()) shading.emplace(geometry);
    for (const Shape& shape : shapes.list)
      RETURN_IF_ERROR(AddTarget(shape, object, geometry, shading, baker, document_, patches));
    for (Patch& patch : patches) MoveToModel(geometry, baker, patch, model_);
    return Read{std::move(patches), geometry.uv_names};
  }

  const Hierarchy& hierarchy_;
  Document& document_;
  SourceModel& model_;
  MaterialReader materials_;
  std::map<uint32_t, Shapes> shapes_;
  // What is in the model already, by all that decides it.
  std::map<std::pair<const Object*, std::string>, Read> read_;
  std::map<std::string, uint32_t> meshes_;
  SkinBuilder::Known skins_;
};

}  // namespace

absl::StatusOr<std::map<uint32_t, Shapes>> ReadMeshes(const Hierarchy& hierarchy,
                                                      Document& document, SourceModel& model) {
  MeshReader reader(hierarchy, document, model);
  for (uint32_t node = 0; node < hierarchy.nodes.size(); ++node)
    RETURN_IF_ERROR(reader.ReadNode(node));
  return reader.TakeShapes();
}

}  // namespace content::fbx
