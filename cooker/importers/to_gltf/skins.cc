#include "cooker/importers/to_gltf/skins.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "cooker/importers/to_gltf/faces.h"

namespace content {
namespace {

constexpr size_t kPerSet = 4;
constexpr size_t kMostInfluences = 2 * kPerSet;

// Leaves the heaviest first, with a sum of 1. Gives the share of the weight that it dropped.
double KeepHeaviest(std::vector<Influence>& influences) {
  std::sort(influences.begin(), influences.end(), std::greater());
  double total = 0;
  double dropped = 0;
  for (size_t i = 0; i < influences.size(); ++i)
    (i < kMostInfluences ? total : dropped) += influences[i].first;
  influences.resize(std::min(influences.size(), kMostInfluences));
  for (auto& [weight, joint] : influences) weight = static_cast<float>(weight / total);
  return dropped / (total + dropped);
}

}  // namespace

uint32_t SkinBuilder::Joint(uint32_t node, const std::array<float, 16>& inverse_bind) {
  const auto [entry, is_new] = joints_.try_emplace(node, skin_.joints.size());
  if (is_new) {
    skin_.joints.push_back(node);
    std::array<float, 16>& added = skin_.inverse_binds.emplace_back(inverse_bind);
    // Exporters leave rounding errors in the row that glTF wants exact.
    added[3] = added[7] = added[11] = 0;
    added[15] = 1;
  }
  return entry->second;
}

std::vector<SourceAttribute> SkinBuilder::Attributes(std::vector<std::vector<Influence>> vertices,
                                                     const SourceModel& model, LeftOut& left_out) {
  size_t most = 1;
  double dropped = 0;
  for (std::vector<Influence>& influences : vertices) {
    std::erase_if(influences,
                  [](const Influence& one) { return !std::isnormal(one.first) || one.first < 0; });
    if (influences.empty()) influences.emplace_back(1, Joint(node_, kIdentityMatrix));
    dropped = std::max(dropped, KeepHeaviest(influences));
    most = std::max(most, influences.size());
  }
  if (dropped > 0.001)
    left_out.Add("node", model.nodes[node_].name,
                 "has vertices with over eight joints, of which the lightest were left out; limit "
                 "each vertex to eight");
  std::vector<SourceAttribute> attributes;
  for (const Semantic semantic : {Semantic::kJoints, Semantic::kWeights}) {
    for (size_t set = 0; set * kPerSet < most; ++set) {
      attributes.push_back(MakeAttribute(semantic, set, kPerSet, vertices.size(), [&](size_t v) {
        std::array<float, kPerSet> values{};
        for (size_t i = set * kPerSet; i < std::min(vertices[v].size(), (set + 1) * kPerSet); ++i) {
          const auto& [weight, joint] = vertices[v][i];
          values[i % kPerSet] = semantic == Semantic::kJoints ? static_cast<float>(joint) : weight;
        }
        return values;
      }));
    }
  }
  return attributes;
}

void SkinBuilder::AddTo(SourceModel& model, Known& known) {
  if (empty()) return;
  const auto [entry, is_new] =
      known.try_emplace(Serialize(skin_.joints, skin_.inverse_binds), model.skins.size());
  skin_.name = model.nodes[node_].name;
  if (is_new) model.skins.push_back(std::move(skin_));
  model.nodes[node_].skin = entry->second;
}

}  // namespace content
