#include "cooker/link/output_guids.h"

#include "base/text.h"

namespace content {
namespace {

constexpr std::string_view kMark = "./";

std::string PrefixOf(const std::string& name) { return name.empty() ? "" : Cat(kMark, name, "/"); }

bool Belongs(std::string_view entry, const std::string& prefix) {
  return prefix.empty() ? !entry.starts_with(kMark) : entry.starts_with(prefix);
}

template <class Map>
Map Below(const Map& all, const std::string& prefix) {
  Map found;
  for (auto at = all.lower_bound(prefix); at != all.end() && at->first.starts_with(prefix); ++at) {
    if (Belongs(at->first, prefix)) found[at->first.substr(prefix.size())] = at->second;
  }
  return found;
}

SeenParts SeenBelow(const SeenParts& all, const std::string& prefix) {
  SeenParts found;
  for (const auto& [guid, part] : all) {
    if (Belongs(part.name, prefix)) found[guid] = {part.name.substr(prefix.size()), part.content};
  }
  return found;
}

void Drop(GuidsByName& present, GuidsByName& gone) {
  present.merge(gone);
  gone = std::exchange(present, {});
  std::erase_if(gone, [](const auto& entry) { return Belongs(entry.first, ""); });
}

void Put(const GuidsByName& own, const GuidsByName& own_gone, const std::string& prefix,
         GuidsByName& present, GuidsByName& gone) {
  for (const auto& [name, guid] : Below(gone, prefix)) gone.erase(prefix + name);
  for (const auto& [name, guid] : own) present[prefix + name] = guid;
  for (const auto& [name, guid] : own_gone) gone[prefix + name] = guid;
}

}  // namespace

void TakeGuids(const SourceRecord& owner, const std::string& name, SourceRecord& output) {
  const Identity& all = owner.identity;
  const std::string prefix = PrefixOf(name);
  output.identity = {.guid = name.empty() ? all.guid : Guid{},
                     .parts = Below(all.parts, prefix),
                     .nodes = Below(all.nodes, prefix),
                     .gone_parts = Below(all.gone_parts, prefix),
                     .gone_nodes = Below(all.gone_nodes, prefix),
                     .earlier_names = Below(all.earlier_names, prefix)};
  for (const GuidsByName* guids : {&all.gone_parts, &all.parts}) {
    const auto found = guids->find(Cat(kMark, name));
    if (!name.empty() && found != guids->end()) output.identity.guid = found->second;
  }
  output.seen_parts = SeenBelow(owner.seen_parts, prefix);
  output.seen_nodes = SeenBelow(owner.seen_nodes, prefix);
}

void DropGuids(SourceRecord& owner) {
  Identity& all = owner.identity;
  Drop(all.parts, all.gone_parts);
  Drop(all.nodes, all.gone_nodes);
  all.earlier_names.clear();
  owner.seen_parts = owner.seen_nodes = {};
}

void PutGuids(const SourceRecord& output, const std::string& name, SourceRecord& owner) {
  Identity& all = owner.identity;
  const Identity& own = output.identity;
  const std::string prefix = PrefixOf(name);
  (name.empty() ? all.guid : all.parts[Cat(kMark, name)]) = own.guid;
  all.gone_parts.erase(Cat(kMark, name));
  Put(own.parts, own.gone_parts, prefix, all.parts, all.gone_parts);
  Put(own.nodes, own.gone_nodes, prefix, all.nodes, all.gone_nodes);
  for (const auto& [part, earlier] : own.earlier_names) all.earlier_names[prefix + part] = earlier;
  for (const auto& [guid, part] : output.seen_parts)
    owner.seen_parts[guid] = {prefix + part.name, part.content};
  for (const auto& [guid, node] : output.seen_nodes)
    owner.seen_nodes[guid] = {prefix + node.name, node.content};
}

}  // namespace content
