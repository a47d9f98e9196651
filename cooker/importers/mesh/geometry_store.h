// Cooks the geometries of a model's meshes into its payloads.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_STORE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_STORE_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/lods.h"
#include "cooker/importers/mesh/mesh_plan.h"

namespace content {

struct StoredGeometry {
  Submesh submesh;  // Its rows are positions in ImportResult::payloads. It may have no indices.
  uint32_t joints_needed = 0;
};

struct StoredPrimitive {
  StoredGeometry geometry;
  std::optional<uint32_t> material;
  std::optional<size_t> position;  // In the source's mesh, unless only a coarser level has it.
};

// Cooks a geometry once for each way in which it is used.
class GeometryStore {
 public:
  GeometryStore(const SourceModel& model, const ModelPlan& plan, const ModelSettings& settings,
                Draft& draft)
      : model_(model), plan_(plan), settings_(settings), draft_(draft) {}

  // The mesh's submeshes.
  absl::StatusOr<std::vector<StoredPrimitive>> Draw(uint32_t mesh);
  // One submesh of all its triangles, with only their positions. Nothing if it has none.
  absl::StatusOr<std::vector<StoredPrimitive>> Collide(uint32_t mesh);

 private:
  // A geometry, and all else of its mesh and its material that cooking it depends on.
  struct Use {
    uint32_t geometry = 0;
    std::optional<uint8_t> tangent_uv_set;
    size_t target_count = 0;
    std::string plan;

    auto operator<=>(const Use&) const = default;
  };
  using Group = std::map<Use, StoredGeometry>;

  Use UseOf(uint32_t mesh, const SourcePrimitive& primitive) const;
  absl::StatusOr<Primitive> Cook(uint32_t mesh, const Use& use);
  absl::StatusOr<std::vector<StoredGeometry>> Store(
      std::vector<Primitive> primitives, const std::vector<std::string_view>& labels,
      const ModelSettings& settings, std::vector<std::vector<SimplerLevel>> chains = {});
  absl::StatusOr<const Group*> GetGroup(uint32_t mesh, const std::set<Use>& uses);
  absl::StatusOr<std::vector<StoredPrimitive>> DrawWithLevels(uint32_t mesh);

  const SourceModel& model_;
  const ModelPlan& plan_;
  const ModelSettings& settings_;
  Draft& draft_;
  std::map<std::set<Use>, Group> groups_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_STORE_H_
