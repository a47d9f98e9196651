#include "cooker/importers/fbx/skinning.h"

#include <algorithm>

#include "base/status.h"

namespace content::fbx {

absl::Status Skinning::AddJoints(const Object& geometry) {
  for (const Object* skin : geometry.Attached("Deformer", "Skin")) {
    RETURN_IF_ERROR(ReportMethod(*skin->record));
    for (const Object* cluster : skin->Attached("Deformer", "Cluster"))
      RETURN_IF_ERROR(AddCluster(*cluster, clusters_[&geometry]));
  }
  return absl::OkStatus();
}

absl::Status Skinning::ReportMethod(const Record& skin) {
  const std::string_view method = skin.TextOf("SkinningType");
  ASSIGN_OR_RETURN(const auto shares, document_.Numbers(skin.Child("BlendWeights")));
  if (method == "DualQuaternion" ||
      (method == "Blend" &&
       std::any_of(shares.begin(), shares.end(), [](double share) { return share > 0; })))
    document_.left_out.Add("node", hierarchy_.nodes[node_].model->name,
                           "is skinned with dual quaternions, and will bend as a linear skin does; "
                           "set its skinning method to linear before exporting");
  return absl::OkStatus();
}

// Its Transform leads from the mesh's node to the joint, as they were when it was bound.
absl::Status Skinning::AddCluster(const Object& cluster, std::vector<Cluster>& clusters) {
  RETURN_IF_ERROR(document_.allowance.Take(128 + cluster.sources.size()));
  const auto say = [&](const std::string& cause) {
    document_.left_out.Add("node", hierarchy_.nodes[node_].model->name, cause);
  };
  const std::vector<const Object*> joints = cluster.Attached("Model");
  ASSIGN_OR_RETURN(const auto matrix, document_.Numbers(cluster.record->Child("Transform")));
  if (joints.empty() || !hierarchy_.positions.contains(joints[0]) || matrix.size() != 16) {
    if (!cluster.record->Child("Weights").values.empty())
      say("has weights for a joint that is missing or has no bind pose, which were left out; "
          "export the skeleton with it");
    return absl::OkStatus();
  }
  if (cluster.record->TextOf("Mode") == "Additive")
    say("has an additive skin, whose weights were normalised; bind it again with normalised "
        "weights");
  std::array<float, 16> inverse_bind;
  std::transform(matrix.begin(), matrix.end(), inverse_bind.begin(), ToFloat);
  const uint32_t joint = hierarchy_.positions.at(joints[0]);
  inverse_binds_.try_emplace(joint, inverse_bind);
  clusters.push_back({cluster.record, builder_.Joint(joint, inverse_bind)});
  return absl::OkStatus();
}

absl::StatusOr<std::vector<SourceAttribute>> Skinning::Influences(const Object& object,
                                                                  const Geometry& geometry,
                                                                  const SourceModel& model) {
  if (empty()) return std::vector<SourceAttribute>();
  RETURN_IF_ERROR(document_.allowance.Take(geometry.vertex_count() * 128));
  std::vector<std::vector<Influence>> vertices(geometry.vertex_count());
  for (const auto& [record, joint] : clusters_[&object]) {
    ASSIGN_OR_RETURN(const auto indices, document_.Wholes(record->Child("Indexes")));
    ASSIGN_OR_RETURN(const auto weights, document_.Numbers(record->Child("Weights")));
    for (size_t i = 0; i < std::min(indices.size(), weights.size()); ++i) {
      if (static_cast<uint64_t>(indices[i]) < vertices.size())
        vertices[indices[i]].emplace_back(ToFloat(weights[i]), joint);
    }
  }
  // One that no face has must not make the node a joint.
  std::vector<bool> is_used(vertices.size());
  for (const uint32_t vertex : geometry.faces.vertices) is_used[vertex] = true;
  for (size_t v = 0; v < vertices.size(); ++v) {
    if (!is_used[v]) vertices[v] = {{1, 0}};
  }
  return builder_.Attributes(std::move(vertices), model, document_.left_out);
}

// A skeleton's joints are each relative to the one above, so it needs their helpers too.
void Skinning::AddTo(SourceModel& model, SkinBuilder::Known& known) {
  for (const auto& [joint, inverse_bind] : inverse_binds_) {
    if (const std::optional<uint32_t> helper = hierarchy_.nodes[joint].helper)
      builder_.Joint(*helper, inverse_bind);
  }
  builder_.AddTo(model, known);
}

}  // namespace content::fbx
