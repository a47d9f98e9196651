#include "cooker/scene/node_order.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "cooker/scene/document.h"

namespace content {
namespace {

constexpr int32_t kRoot = -1;
constexpr int32_t kSeveral = -2;

std::vector<int32_t> FindParents(const std::vector<AuthoredNode>& nodes, Problems& problems) {
  std::unordered_map<uint64_t, int32_t> by_guid;
  std::unordered_map<std::string, int32_t> by_name;
  for (int32_t i = 0; i < std::ssize(nodes); ++i) {
    by_guid.emplace(nodes[i].guid.value, i);
    const JsonValue name = nodes[i].fields.Given("name").top();
    if (name && !by_name.emplace(name.string(), i).second) by_name[name.string()] = kSeveral;
  }
  std::vector<int32_t> parents(nodes.size(), kRoot);
  for (size_t i = 0; i < nodes.size(); ++i) {
    const JsonValue written = nodes[i].fields.Given("parent").top();
    if (!written) continue;
    const auto [parent, at] = problems.ReferenceAt(written);
    const auto named = by_name.find(parent);
    if (const auto found = by_guid.find(Guid::Parse(parent).value_or(Guid{}).value);
        found != by_guid.end()) {
      parents[i] = found->second;
    } else if (named == by_name.end()) {
      problems.Fail(at, "missing-parent", Cat("no node has the GUID or the name ", parent));
    } else if (named->second == kSeveral) {
      problems.Fail(at, "missing-parent",
                    Cat("several nodes have the name ", parent, "; name the parent by its GUID"));
    } else {
      parents[i] = named->second;
    }
  }
  return parents;
}

void ReportCycle(const std::vector<AuthoredNode>& nodes, const std::vector<int32_t>& parents,
                 int32_t first, Problems& problems) {
  constexpr size_t kMostShown = 32;
  const auto label = [&](int32_t node) {
    const JsonValue name = nodes[node].fields.Given("name").top();
    return Cat(name ? name.string() + " " : "", "(", nodes[node].guid.ToString(), ")");
  };
  std::vector<std::string> chain;
  uint32_t at = kInherited;
  for (int32_t node = first; chain.empty() || node != first; node = parents[node]) {
    at = std::min(at, problems.At(nodes[node].fields.Find("parent").top()));
    if (chain.size() <= kMostShown)
      chain.push_back(chain.size() < kMostShown ? label(node) : "...");
  }
  problems.Fail(at, "node-cycle",
                Cat("a node is its own ancestor: ", Join(chain, " -> "), " -> ", label(first)));
}

void BreakCycles(const std::vector<AuthoredNode>& nodes, std::vector<int32_t>& parents,
                 Problems& problems) {
  std::vector<int32_t> walk_of(nodes.size(), kRoot);
  for (int32_t walk = 0; walk < std::ssize(nodes); ++walk) {
    int32_t at = walk;
    for (; at != kRoot && walk_of[at] == kRoot; at = parents[at]) walk_of[at] = walk;
    if (at == kRoot || walk_of[at] != walk) continue;
    ReportCycle(nodes, parents, at, problems);
    parents[at] = kRoot;
  }
}

}  // namespace

NodeOrder OrderNodes(const std::vector<AuthoredNode>& nodes, Problems& problems) {
  std::vector<int32_t> parents = FindParents(nodes, problems);
  BreakCycles(nodes, parents, problems);
  // Each list runs from the last sibling to the first, ready for a stack.
  std::vector<std::vector<uint32_t>> children(nodes.size());
  std::vector<std::pair<uint32_t, int32_t>> stack;
  for (auto i = static_cast<uint32_t>(nodes.size()); i-- > 0;) {
    if (parents[i] == kRoot) {
      stack.emplace_back(i, kRoot);
    } else {
      children[parents[i]].push_back(i);
    }
  }
  NodeOrder order;
  while (!stack.empty()) {
    const auto [node, parent] = stack.back();
    stack.pop_back();
    for (const uint32_t child : children[node]) stack.emplace_back(child, order.nodes.size());
    order.positions.emplace(nodes[node].guid.value, order.nodes.size());
    order.nodes.push_back(node);
    order.parents.push_back(parent);
  }
  return order;
}

}  // namespace content
