#include "cooker/importers/assimp/skins.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace content::assimp {

SkinReader::SkinReader(const Tree& tree, uint32_t node, const std::vector<const aiMesh*>& meshes)
    : node_(node) {
  if (const FbxNode* fbx = tree.nodes[node].fbx) {
    for (const FbxCluster& cluster : fbx->clusters)
      by_name_.emplace(tree.nodes[cluster.joint].node->mName.C_Str(),
                       Joint(cluster.joint, cluster.inverse_bind));
    return;
  }
  for (const aiMesh* mesh : meshes) {
    for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
      if (const std::optional<uint32_t> joint = tree.Find(bone->mName.C_Str()))
        by_name_.emplace(bone->mName.C_Str(), Joint(*joint, ByColumn(bone->mOffsetMatrix)));
    }
  }
}

uint32_t SkinReader::Joint(uint32_t node, const std::array<float, 16>& inverse_bind) {
  const auto [entry, is_new] = by_node_.try_emplace(node, skin_.joints.size());
  if (is_new) {
    skin_.joints.push_back(node);
    std::array<float, 16>& added = skin_.inverse_binds.emplace_back(inverse_bind);
    // Exporters leave rounding errors in the row that glTF wants exact.
    added[3] = added[7] = added[11] = 0;
    added[15] = 1;
  }
  return entry->second;
}

std::vector<SourceAttribute> SkinReader::Influences(const aiMesh& mesh) {
  constexpr size_t kPerSet = 4;
  constexpr size_t kMost = 2 * kPerSet;
  if (skin_.joints.empty()) return {};
  std::vector<std::vector<std::pair<float, uint32_t>>> vertices(mesh.mNumVertices);
  size_t most = 1;
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const auto joint = by_name_.find(bone->mName.C_Str());
    if (joint == by_name_.end() || bone->mWeights == nullptr) continue;
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mVertexId >= vertices.size() || !std::isnormal(weight.mWeight) ||
          weight.mWeight < 0)
        continue;
      vertices[weight.mVertexId].emplace_back(weight.mWeight, joint->second);
      most = std::max(most, vertices[weight.mVertexId].size());
    }
  }
  const size_t sets = most > kPerSet ? 2 : 1;
  std::vector<std::vector<float>> joints(sets, std::vector<float>(vertices.size() * kPerSet));
  std::vector<std::vector<float>> weights = joints;
  for (size_t v = 0; v < vertices.size(); ++v) {
    auto& influences = vertices[v];
    if (influences.empty()) influences.emplace_back(1, Joint(node_, ByColumn({})));
    std::sort(influences.begin(), influences.end(), std::greater());
    influences.resize(std::min(influences.size(), kMost));
    double total = 0;
    for (const auto& [weight, joint] : influences) total += weight;
    for (size_t i = 0; i < influences.size(); ++i) {
      weights[i / kPerSet][v * kPerSet + i % kPerSet] =
          static_cast<float>(influences[i].first / total);
      joints[i / kPerSet][v * kPerSet + i % kPerSet] = static_cast<float>(influences[i].second);
    }
  }
  std::vector<SourceAttribute> attributes;
  for (const Semantic semantic : {Semantic::kJoints, Semantic::kWeights}) {
    for (size_t set = 0; set < sets; ++set) {
      attributes.push_back({semantic, static_cast<uint8_t>(set), kPerSet,
                            std::make_shared<std::vector<float>>(std::move(
                                (semantic == Semantic::kJoints ? joints : weights)[set]))});
    }
  }
  return attributes;
}

}  // namespace content::assimp
