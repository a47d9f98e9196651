#include "cooker/importers/mesh/geometry_store.h"

#include <algorithm>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/mesh/geometry.h"
#include "cooker/importers/mesh/merge.h"
#include "cooker/importers/mesh/packing.h"

namespace content {
namespace {

// The UV set whose directions the material's shading follows, if it follows any.
std::optional<uint8_t> TangentUvSet(const SourceMaterial& material) {
  std::optional<uint8_t> set;
  if (material.values.FindParameter("KHR_materials_anisotropy") != nullptr) set = 0;
  for (const SourceTexture& texture : material.textures) {
    if (texture.usage == TextureUsage::kNormal) return texture.binding.uv_set;
    if (texture.binding.name.ends_with("anisotropyTexture")) set = texture.binding.uv_set;
  }
  return set;
}

std::string KeyOf(const MeshPlan& plan) {
  const auto& [scale, axes] = plan.conversion;
  const glm::dmat4 matrix = plan.refit.matrix.value_or(glm::dmat4(1));
  std::string key = Serialize(scale, plan.refit.joints);
  for (const Vector& axis : {axes.x, axes.y, axes.z}) key += Serialize(axis.x, axis.y, axis.z);
  for (int i = 0; plan.refit.matrix && i < 16; ++i) key += Serialize(matrix[i / 4][i % 4]);
  return key;
}

uint32_t JointsNeeded(const Primitive& primitive) {
  uint32_t needed = 0;
  for (const Stream& stream : primitive.attributes) {
    if (stream.semantic == Semantic::kJoints)
      needed = std::max(
          needed,
          static_cast<uint32_t>(*std::max_element(stream.values.begin(), stream.values.end())) + 1);
  }
  return needed;
}

// A level's morph targets go by the names of the finest's.
void MatchTargets(const SourceMesh& own, const SourceMesh& finest, Primitive& primitive) {
  std::vector<Streams> targets;
  for (size_t i = 0; i < finest.targets.size(); ++i) {
    const auto is_it = [&](const MorphTarget& target) {
      return target.name == finest.targets[i].name;
    };
    const size_t found =
        i < own.targets.size() && is_it(own.targets[i])
            ? i
            : std::find_if(own.targets.begin(), own.targets.end(), is_it) - own.targets.begin();
    targets.push_back(
        found < own.targets.size()
            ? primitive.targets[found]
            : Streams{{.values = std::vector<float>(primitive.positions().values.size())}});
  }
  primitive.targets = std::move(targets);
}

}  // namespace

GeometryStore::Use GeometryStore::UseOf(uint32_t mesh, const SourcePrimitive& primitive) const {
  return {primitive.geometry,
          primitive.material ? TangentUvSet(model_.materials[*primitive.material]) : std::nullopt,
          model_.meshes[mesh].targets.size(), KeyOf(plan_.meshes[mesh])};
}

absl::StatusOr<Primitive> GeometryStore::Cook(uint32_t mesh, const Use& use) {
  return CookGeometry(model_.geometries[use.geometry],
                      {plan_.meshes[mesh].conversion, settings_.drop_degenerate, use.tangent_uv_set,
                       use.target_count},
                      draft_.result.diagnostics);
}

absl::StatusOr<std::vector<StoredGeometry>> GeometryStore::Store(
    std::vector<Primitive> primitives, const std::vector<std::string_view>& labels,
    const ModelSettings& settings, std::vector<std::vector<SimplerLevel>> chains) {
  std::vector<StoredGeometry> stored;
  stored.reserve(primitives.size());
  for (const Primitive& primitive : primitives)
    stored.push_back({.joints_needed = JointsNeeded(primitive)});
  ASSIGN_OR_RETURN(std::vector<PackedSubmesh> packed,
                   PackSubmeshes(std::move(primitives), labels, settings, std::move(chains)));
  for (size_t i = 0; i < packed.size(); ++i) {
    stored[i].submesh = std::move(packed[i].submesh);
    for (uint32_t* row : RowsOf(stored[i].submesh))
      *row = draft_.AddPayload(std::move(packed[i].payloads[*row]));
  }
  return stored;
}

absl::StatusOr<const GeometryStore::Group*> GeometryStore::GetGroup(uint32_t mesh,
                                                                    const std::set<Use>& uses) {
  const auto [entry, is_new] = groups_.try_emplace(uses);
  Group& group = entry->second;
  if (!is_new) return &group;
  std::vector<Primitive> primitives;
  std::vector<std::string_view> labels;
  std::vector<StoredGeometry*> places;
  for (const Use& use : uses) {
    ASSIGN_OR_RETURN(Primitive primitive, Cook(mesh, use));
    StoredGeometry& place = group[use];
    if (primitive.indices.empty()) continue;
    plan_.meshes[mesh].refit.Apply(primitive);
    primitives.push_back(std::move(primitive));
    labels.push_back(model_.geometries[use.geometry].label);
    places.push_back(&place);
  }
  ASSIGN_OR_RETURN(std::vector<StoredGeometry> stored,
                   Store(std::move(primitives), labels, settings_));
  for (size_t i = 0; i < stored.size(); ++i) *places[i] = std::move(stored[i]);
  return &group;
}

absl::StatusOr<std::vector<StoredPrimitive>> GeometryStore::Draw(uint32_t mesh) {
  if (!plan_.meshes[mesh].levels.empty()) return DrawWithLevels(mesh);
  const std::vector<SourcePrimitive>& primitives = model_.meshes[mesh].primitives;
  std::vector<Use> uses;
  uses.reserve(primitives.size());
  for (const SourcePrimitive& primitive : primitives) uses.push_back(UseOf(mesh, primitive));
  std::vector<StoredPrimitive> stored;
  const Group* group = nullptr;
  for (size_t i = 0; i < uses.size(); ++i) {
    if (!PacksTogether(settings_)) {
      ASSIGN_OR_RETURN(group, GetGroup(mesh, {uses[i]}));
    } else if (group == nullptr) {
      ASSIGN_OR_RETURN(group, GetGroup(mesh, {uses.begin(), uses.end()}));
    }
    const StoredGeometry& geometry = group->at(uses[i]);
    if (geometry.submesh.index_count > 0) stored.push_back({geometry, primitives[i].material, i});
  }
  return stored;
}

// A level's primitive joins the first submesh that has its material, or else starts one.
absl::StatusOr<std::vector<StoredPrimitive>> GeometryStore::DrawWithLevels(uint32_t mesh) {
  const MeshPlan& plan = plan_.meshes[mesh];
  std::vector<StoredPrimitive> submeshes;
  std::vector<std::string_view> labels;
  std::vector<LevelPiece> pieces;
  for (size_t level = 0; level <= plan.levels.size(); ++level) {
    const uint32_t own = level == 0 ? mesh : plan.levels[level - 1].mesh;
    for (size_t i = 0; i < model_.meshes[own].primitives.size(); ++i) {
      const SourcePrimitive& source = model_.meshes[own].primitives[i];
      ASSIGN_OR_RETURN(Primitive primitive, Cook(own, UseOf(own, source)));
      if (primitive.indices.empty()) continue;
      size_t submesh = submeshes.size();
      if (level > 0) {
        plan.levels[level - 1].refit.Apply(primitive);
        MatchTargets(model_.meshes[own], model_.meshes[mesh], primitive);
        submesh = std::find_if(submeshes.begin(), submeshes.end(),
                               [&](const StoredPrimitive& other) {
                                 return other.material == source.material;
                               }) -
                  submeshes.begin();
      }
      plan.refit.Apply(primitive);
      if (submesh == submeshes.size()) {
        submeshes.push_back({{}, source.material, level == 0 ? std::optional(i) : std::nullopt});
        labels.push_back(model_.geometries[source.geometry].label);
      }
      pieces.push_back({level, submesh, std::move(primitive)});
    }
  }
  if (pieces.empty()) return submeshes;
  LevelledMesh joined = JoinLevels(std::move(pieces), submeshes.size(), plan.levels.size() + 1);
  ASSIGN_OR_RETURN(std::vector<StoredGeometry> stored, Store(std::move(joined.primitives), labels,
                                                             settings_, std::move(joined.chains)));
  for (size_t i = 0; i < stored.size(); ++i) submeshes[i].geometry = std::move(stored[i]);
  return submeshes;
}

absl::StatusOr<std::vector<StoredPrimitive>> GeometryStore::Collide(uint32_t mesh) {
  const std::vector<SourcePrimitive>& sources = model_.meshes[mesh].primitives;
  std::vector<Primitive> whole;
  for (const SourcePrimitive& source : sources) {
    ASSIGN_OR_RETURN(Primitive primitive, Cook(mesh, {source.geometry}));
    if (primitive.indices.empty() || primitive.topology != Topology::kTriangles) continue;
    primitive.attributes.resize(1);
    if (whole.empty()) {
      whole.push_back(std::move(primitive));
      continue;
    }
    for (const uint32_t index : AppendVertices(primitive, whole[0]))
      whole[0].indices.push_back(index);
  }
  if (whole.empty()) return std::vector<StoredPrimitive>();
  whole[0].Renumber(NumberEqualVertices(std::array{&whole[0].positions()}));
  ASSIGN_OR_RETURN(std::vector<StoredGeometry> stored,
                   Store(std::move(whole), {model_.geometries[sources[0].geometry].label},
                         {.pad_indices = settings_.pad_indices}));
  return std::vector<StoredPrimitive>{{std::move(stored[0]), sources[0].material}};
}

}  // namespace content
