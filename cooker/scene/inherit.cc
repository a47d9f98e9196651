#include "cooker/scene/inherit.h"

#include <algorithm>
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

std::string NameOf(const LayeredJson& node) { return node.Find("name").top().string(); }

Guid GuidOf(JsonValue node) { return Guid::Parse(node.Find("guid").string()).value_or(Guid{}); }

void CheckKind(const LayeredJson& base, JsonValue own, Problems& problems) {
  const auto* had = std::find_if(std::begin(kComponents), std::end(kComponents),
                                 [&](std::string_view key) { return base.Given(key); });
  if (had == std::end(kComponents)) return;
  for (const std::string_view key : kComponents) {
    const JsonValue member = Given(own, key);
    if (!member || base.Given(key)) continue;
    problems.Fail(member.key_offset(), "changed-kind",
                  Cat("the inherited node is a ", *had, ", and cannot become a ", key,
                      "; add a node with a new GUID instead"));
    member.MakeNull();
  }
}

// For each of `own`, the position in `base` of the node that it overrides, or kNone.
std::vector<size_t> Match(const std::vector<AuthoredNode>& base, const std::vector<JsonValue>& own,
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
    problems.Warn(
        own[i].offset(), "matched-by-position",
        Cat("as it is number ", i + 1, " in the list, the node overrides the inherited \"",
            NameOf(base[i].fields), "\"; give it the GUID ", base[i].guid.ToString(),
            " to say so, or a new one to add a node"));
  }
  return matches;
}

}  // namespace

std::vector<AuthoredNode> NodesOfModel(const Scene& model, bool is_from_base) {
  std::vector<AuthoredNode> nodes;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const NodeDetails& details = model.details[i];
    if (details.instance >= 0) continue;
    const auto node = std::make_shared<ImportedNode>();
    node->morph_weights = details.morph_weights;
    node->is_socket = details.is_socket;
    node->is_hidden = details.is_hidden;
    if (details.collider)
      node->collider.emplace(details.collider->shape,
                             model.references.handles[details.collider->mesh]);
    if (details.skin) {
      node->skeleton = model.references.handles[details.skin->skeleton];
      for (const uint32_t joint : details.skin->nodes)
        node->joints.push_back(model.details[joint].guid);
    }
    const int32_t parent = model.nodes[i].parent;
    const std::string start =
        parent < 0 ? "{" : Cat(R"({"parent":")", model.details[parent].guid.ToString(), "\",");
    node->text = start + WriteNode(model, i, [](const AssetHandle& handle) {
                           return handle.key.ToString();
                         }).substr(1);
    // Extras that were just within the limit of nesting are past it here.
    auto parsed = JsonDocument::Parse(node->text);
    if (!parsed.ok()) parsed = JsonDocument::Parse(node->text = start + "}");
    node->document = *std::move(parsed);
    const JsonValue fields = node->document->root();
    // They are the mesh's own, so they should change with it.
    if (!is_from_base) fields.Find("mesh").Find("materials").MakeNull();
    nodes.push_back({details.guid, fields, node});
  }
  return nodes;
}

std::vector<AuthoredNode> Inherit(std::vector<AuthoredNode> base, JsonValue list, Guid file,
                                  Problems& problems) {
  std::vector<JsonValue> own;
  for (const JsonValue node : list) {
    if (node.Is(Json::Kind::kObject)) own.push_back(node);
  }
  const std::vector<size_t> matches = Match(base, own, problems);
  std::unordered_set<uint64_t> written;
  std::unordered_map<std::string, uint32_t> namesakes;
  base.reserve(base.size() + own.size());
  for (size_t i = 0; i < own.size(); ++i) {
    Guid guid = GuidOf(own[i]);
    if (!guid.empty() && !written.insert(guid.value).second)
      problems.Fail(
          own[i].Find("guid").offset(), "repeated-guid",
          Cat("an earlier node has the GUID ", guid.ToString(), " too; give this one a new GUID"));
    if (matches[i] != kNone) {
      CheckKind(base[matches[i]].fields, own[i], problems);
      base[matches[i]].fields.Override(own[i], problems);
      continue;
    }
    if (guid.empty())
      guid = Guid::Derive(Serialize(file, NameOf(own[i]), namesakes[NameOf(own[i])]++));
    base.push_back({guid, own[i]});
  }
  return base;
}

}  // namespace content
