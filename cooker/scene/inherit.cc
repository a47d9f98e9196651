#include "cooker/scene/inherit.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/archive.h"
#include "base/text.h"
#include "cooker/scene/document.h"
#include "cooker/scene/node_json.h"

namespace content {
namespace {

constexpr size_t kNone = SIZE_MAX;

std::string NameOf(const Json& node) {
  return Given(node, "name") == nullptr ? "" : node.Find("name")->string;
}

Guid GuidOf(const Json& node) {
  return Given(node, "guid") == nullptr ? Guid{}
                                        : Guid::Parse(node.Find("guid")->string).value_or(Guid{});
}

void CheckKind(const Json& base, Json& own, Problems& problems) {
  const auto* had = std::find_if(std::begin(kComponents), std::end(kComponents),
                                 [&](std::string_view key) { return Given(base, key) != nullptr; });
  if (had == std::end(kComponents)) return;
  for (Json& member : own.items) {
    if (member.Is(Json::Kind::kNull) || Given(base, member.key) != nullptr ||
        std::count(std::begin(kComponents), std::end(kComponents), member.key) == 0)
      continue;
    problems.Fail(member.key_begin, "changed-kind",
                  Cat("the inherited node is a ", *had, ", and cannot become a ", member.key,
                      "; add a node with a new GUID instead"));
    member.kind = Json::Kind::kNull;
  }
}

// For each of `own`, the position in `base` of the node that it overrides, or kNone.
std::vector<size_t> Match(const std::vector<AuthoredNode>& base, const std::vector<Json>& own,
                          Problems& problems) {
  std::unordered_map<uint64_t, size_t> by_guid;
  std::unordered_map<std::string, size_t> by_name;
  for (size_t i = 0; i < base.size(); ++i) {
    by_guid[base[i].guid.value] = i;
    if (const auto [entry, is_new] = by_name.try_emplace(NameOf(base[i].fields), i); !is_new)
      entry->second = kNone;
  }
  by_name.erase("");
  std::vector<size_t> matches(own.size(), kNone);
  std::vector<bool> taken(base.size());
  const auto take = [&](size_t node, size_t inherited) {
    if (inherited >= base.size() || taken[inherited]) return false;
    taken[matches[node] = inherited] = true;
    return true;
  };
  std::vector<size_t> without_guid;
  for (size_t i = 0; i < own.size() && !base.empty(); ++i) {
    const auto found = by_guid.find(GuidOf(own[i]).value);
    if (found != by_guid.end()) take(i, found->second);
    if (GuidOf(own[i]).empty()) without_guid.push_back(i);
  }
  std::erase_if(without_guid, [&](size_t i) {
    const auto found = by_name.find(NameOf(own[i]));
    return found != by_name.end() && take(i, found->second);
  });
  for (const size_t i : without_guid) {
    if (!take(i, i)) continue;
    problems.Warn(own[i].begin, "matched-by-position",
                  Cat("by its position, the node overrides the inherited \"",
                      NameOf(base[i].fields), "\"; give it the GUID ", base[i].guid.ToString(),
                      " to say so, or a new one to add a node"));
  }
  return matches;
}

}  // namespace

void MarkInherited(Json& value) {
  value.begin = value.key_begin = kInherited;
  for (Json& item : value.items) MarkInherited(item);
}

void MergeJson(Json& base, Json own, Problems& problems) {
  if (own.Is(Json::Kind::kNull) && !base.Is(Json::Kind::kNull))
    return problems.Fail(
        own.begin, "removed-field",
        Cat(own.key, " is inherited, and cannot be removed; give it a value, or leave it out"));
  if (!base.Is(Json::Kind::kObject) || !own.Is(Json::Kind::kObject)) {
    base = std::move(own);
    return;
  }
  base.begin = own.begin;
  std::map<std::string, size_t> positions;
  for (const Json& member : base.items) positions.emplace(member.key, positions.size());
  for (Json& member : own.items) {
    if (const auto found = positions.find(member.key); found != positions.end()) {
      MergeJson(base.items[found->second], std::move(member), problems);
    } else {
      base.items.push_back(std::move(member));
    }
  }
}

std::vector<AuthoredNode> NodesOfModel(const Scene& model) {
  std::vector<AuthoredNode> nodes;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const NodeDetails& details = model.details[i];
    const std::string text =
        WriteNode(model, i, [](const AssetHandle& handle) { return handle.key.ToString(); });
    AuthoredNode node{.guid = details.guid,
                      .fields = ParseJson(text).value_or(Json{.kind = Json::Kind::kObject}),
                      .morph_weights = details.morph_weights};
    // They are the mesh's own, so they should change with it.
    for (Json& member : node.fields.items) {
      if (member.key == "mesh")
        std::erase_if(member.items, [](const Json& field) { return field.key == "materials"; });
    }
    if (const int32_t parent = model.nodes[i].parent; parent >= 0)
      node.fields.items.push_back({.kind = Json::Kind::kString,
                                   .string = model.details[parent].guid.ToString(),
                                   .key = "parent"});
    if (details.skin) {
      node.skeleton = model.references.handles[details.skin->skeleton];
      for (const uint32_t joint : details.skin->nodes)
        node.joints.push_back(model.details[joint].guid);
    }
    nodes.push_back(std::move(node));
  }
  return nodes;
}

std::vector<AuthoredNode> Inherit(std::vector<AuthoredNode> base, std::vector<Json> own, Guid file,
                                  Problems& problems) {
  std::erase_if(own, [](const Json& node) { return !node.Is(Json::Kind::kObject); });
  for (AuthoredNode& node : base) MarkInherited(node.fields);
  const std::vector<size_t> matches = Match(base, own, problems);
  std::unordered_set<uint64_t> written;
  std::unordered_map<std::string, uint32_t> namesakes;
  base.reserve(base.size() + own.size());
  for (size_t i = 0; i < own.size(); ++i) {
    Guid guid = GuidOf(own[i]);
    if (!guid.empty() && !written.insert(guid.value).second)
      problems.Fail(
          own[i].Find("guid")->begin, "repeated-guid",
          Cat("an earlier node has the GUID ", guid.ToString(), " too; give this one a new GUID"));
    if (matches[i] != kNone) {
      CheckKind(base[matches[i]].fields, own[i], problems);
      MergeJson(base[matches[i]].fields, std::move(own[i]), problems);
      continue;
    }
    if (guid.empty())
      guid = Guid::Derive(Serialize(file, NameOf(own[i]), namesakes[NameOf(own[i])]++));
    base.push_back({guid, std::move(own[i])});
  }
  return base;
}

}  // namespace content
