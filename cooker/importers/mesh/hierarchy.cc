#include "cooker/importers/mesh/hierarchy.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {
namespace {

constexpr size_t kMaxSegmentSize = 100;
constexpr size_t kRoomForNumber = 10;

absl::Status TooManyNodes() {
  return ContentError("limit-exceeded", Cat("the model's scenes are past the limit of ", kMaxNodes,
                                            " nodes; split it into several files"));
}

// No node below `roots` may be part of a cycle.
Walk WalkFrom(const SourceModel& model, const std::vector<uint32_t>& roots) {
  Walk walk;
  Walk pending;
  const auto queue = [&](const std::vector<uint32_t>& nodes, int32_t parent) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
      pending.push_back({*node, parent});
  };
  queue(roots, -1);
  while (!pending.empty()) {
    walk.push_back(pending.back());
    pending.pop_back();
    queue(model.nodes[walk.back().node].children, static_cast<int32_t>(walk.size()) - 1);
  }
  return walk;
}

absl::Status CheckNoCycle(const SourceModel& model) {
  // Takes away nodes that have no parent left; only cycles, and what hangs from them, remain.
  std::vector<uint32_t> parents(model.nodes.size());
  for (const SourceNode& node : model.nodes) {
    for (const uint32_t child : node.children) ++parents[child];
  }
  std::vector<uint32_t> free;
  for (uint32_t node = 0; node < parents.size(); ++node) {
    if (parents[node] == 0) free.push_back(node);
  }
  for (size_t next = 0; next < free.size(); ++next) {
    for (const uint32_t child : model.nodes[free[next]].children) {
      if (--parents[child] == 0) free.push_back(child);
    }
  }
  const auto left =
      std::find_if(parents.begin(), parents.end(), [](uint32_t count) { return count > 0; });
  if (left == parents.end()) return absl::OkStatus();
  return ContentError("node-cycle",
                      Cat(NodeLabel(model, left - parents.begin()),
                          " is in or below a cycle of nodes; mend the parenting and export again"));
}

absl::Status Misplaced(const SourceModel& model, uint32_t node, std::string_view fault) {
  return ContentError("invalid-hierarchy",
                      Cat(NodeLabel(model, node), " ", fault,
                          "; a node can be in only one place, so export a copy for each"));
}

// Gives out unique paths.
class NodePaths {
 public:
  // Adds the node to `list`, below `parent` if that is not zero.
  void Add(const SourceNode& node, uint32_t parent, std::vector<PartIdentity>& list) {
    std::string segment(TruncateUtf8(CleanName(node.name, "/"), kMaxSegmentSize));
    PartIdentity identity{.positional =
                              segment.empty() || (parent != 0 && list[parent - 1].positional)};
    if (segment.empty()) segment = "Node";
    std::string path = parent == 0 ? segment : Cat(list[parent - 1].name, "/", segment);
    if (path.size() > kMaxNodePathSize - kRoomForNumber)
      path = Cat("~", HashBytes(list[parent - 1].name).ToHex(), "/", segment);

    const auto [entry, is_new] = holders_.try_emplace(path, Holder{list.size()});
    Holder& first = entry->second;
    identity.name = path;
    if (!is_new) {
      list[first.position].positional = identity.positional = true;
      do {
        identity.name = Cat(path, "#", ++first.last_number);
      } while (!holders_.try_emplace(identity.name, Holder{list.size()}).second);
    }
    list.push_back(std::move(identity));
  }

 private:
  struct Holder {
    size_t position = 0;
    size_t last_number = 1;
  };
  std::unordered_map<std::string, Holder> holders_;
};

}  // namespace

std::string NodeLabel(const SourceModel& model, uint32_t node) {
  const std::string& name = model.nodes[node].name;
  return name.empty()
             ? Cat("node ", node)
             : Cat("node ", node, " (\"", Printable(TruncateUtf8(name, kMaxSegmentSize)), "\")");
}

std::vector<int32_t> ParentsOf(const SourceModel& model) {
  std::vector<int32_t> parents(model.nodes.size(), -1);
  for (size_t node = 0; node < parents.size(); ++node) {
    for (const uint32_t child : model.nodes[node].children)
      parents[child] = static_cast<int32_t>(node);
  }
  return parents;
}

NodeTree TreeOf(const SourceModel& model) {
  NodeTree tree{ParentsOf(model), {}, std::vector<double>(model.nodes.size())};
  for (const SourceNode& node : model.nodes) tree.rest.push_back(node.transform);
  return tree;
}

std::vector<bool> FindJoints(const SourceModel& model) {
  std::vector<bool> joints(model.nodes.size());
  for (const SourceSkin& skin : model.skins) {
    for (const uint32_t joint : skin.joints) joints[joint] = true;
  }
  for (size_t i = 0; i < joints.size(); ++i)
    joints[i] = (joints[i] || model.nodes[i].is_bone) && !model.nodes[i].mesh;
  return joints;
}

void EnsureScene(SourceModel& model) {
  if (!model.scenes.empty()) return;
  const std::vector<int32_t> parents = ParentsOf(model);
  std::vector<uint32_t>& roots = model.scenes.emplace_back().roots;
  for (uint32_t node = 0; node < parents.size(); ++node) {
    if (parents[node] < 0) roots.push_back(node);
  }
}

absl::StatusOr<std::vector<Walk>> WalkScenes(const SourceModel& model) {
  RETURN_IF_ERROR(CheckNoCycle(model));
  std::vector<bool> has_parent(model.nodes.size());
  for (const SourceNode& node : model.nodes) {
    for (const uint32_t child : node.children) {
      if (has_parent[child]) return Misplaced(model, child, "is listed as a child twice");
      has_parent[child] = true;
    }
  }

  std::vector<Walk> walks;
  std::vector<const SourceScene*> last_scene(model.nodes.size());
  size_t total = 0;
  for (const SourceScene& scene : model.scenes) {
    for (const uint32_t root : scene.roots) {
      if (has_parent[root]) return Misplaced(model, root, "is both a child and a root of a scene");
      if (std::exchange(last_scene[root], &scene) == &scene)
        return Misplaced(model, root, "is in a scene twice");
    }
    total +=
        walks.emplace_back(WalkFrom(model, scene.roots)).size() + (scene.roots.size() == 1 ? 0 : 1);
    if (total > kMaxNodes) return TooManyNodes();
  }
  return walks;
}

WalkPositions ExtendWalk(const std::vector<uint32_t>& nodes, const std::vector<int32_t>& parents,
                         Walk& walk) {
  WalkPositions positions;
  if (nodes.empty()) return positions;
  for (size_t i = 0; i < walk.size(); ++i) positions.emplace(walk[i].node, i);
  for (const uint32_t node : nodes) {
    std::vector<uint32_t> missing;
    for (int64_t at = node; at >= 0 && !positions.contains(at); at = parents[at])
      missing.push_back(at);
    for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
      positions.emplace(*next, walk.size());
      walk.push_back({*next, parents[*next] < 0 ? -1 : positions.at(parents[*next])});
    }
  }
  return positions;
}

NodeIdentities IdentifyNodes(const SourceModel& model, std::vector<Walk> walks,
                             std::span<const Hash128> mesh_contents) {
  std::vector<uint32_t> moving;
  for (const SourceSkin& skin : model.skins)
    moving.insert(moving.end(), skin.joints.begin(), skin.joints.end());
  for (const SourceAnimation& animation : model.animations) {
    for (const SourceChannel& channel : animation.channels) moving.push_back(channel.node);
  }
  ExtendWalk(moving, ParentsOf(model), walks.emplace_back());

  NodeIdentities identities{.numbers = std::vector<uint32_t>(model.nodes.size())};
  auto& [list, numbers] = identities;
  std::vector<std::pair<uint32_t, uint32_t>> added;  // Each node, and its parent's number.
  NodePaths paths;
  for (const Walk& walk : walks) {
    for (const Visit& visit : walk) {
      if (numbers[visit.node] != 0) continue;
      const uint32_t parent = visit.parent < 0 ? 0 : numbers[walk[visit.parent].node];
      const bool is_below_helper = parent != 0 && model.nodes[added[parent - 1].first].is_helper;
      paths.Add(model.nodes[visit.node], is_below_helper ? added[parent - 1].second : parent, list);
      numbers[visit.node] = list.size();
      added.emplace_back(visit.node, parent);
    }
  }
  // Children first: until a node's turn, its content is the sum of its children's.
  for (size_t i = list.size(); i-- > 0;) {
    const auto [index, parent] = added[i];
    const SourceNode& node = model.nodes[index];
    list[i].content = HashBytes(Serialize(
        node.transform, node.mesh ? mesh_contents[*node.mesh] : Hash128{}, list[i].content));
    if (parent != 0) list[parent - 1].content += list[i].content;
  }
  // A name may have turned out to be shared after its node's children were added.
  for (size_t i = 0; i < list.size(); ++i) {
    if (added[i].second != 0) list[i].positional |= list[added[i].second - 1].positional;
  }
  return identities;
}

}  // namespace content
