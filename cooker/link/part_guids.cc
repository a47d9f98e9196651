#include "cooker/link/part_guids.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

// How many vanished parts of one source are remembered.
constexpr size_t kMostVanished = 256;

struct Candidate {
  std::string name;
  Hash128 content;
  Guid guid;
  bool positional = false;
};

// What must be equal for two to match. Empty matches nothing.
using Trait = std::function<std::string(const Candidate&)>;

// Pairs those that are alone with their trait on both sides.
void PairUnique(std::vector<Candidate>& fresh, std::vector<Candidate>& old, const Trait& trait,
                bool only_positional = false) {
  std::map<std::string, std::pair<std::vector<Candidate*>, std::vector<Candidate*>>> groups;
  for (Candidate& part : fresh) {
    if (part.guid.empty()) groups[trait(part)].first.push_back(&part);
  }
  if (groups.empty()) return;
  for (Candidate& part : old) {
    if (!part.guid.empty()) groups[trait(part)].second.push_back(&part);
  }
  for (const auto& [value, group] : groups) {
    if (value.empty() || group.first.size() != 1 || group.second.size() != 1) continue;
    if (!only_positional || group.first[0]->positional)
      std::swap(group.first[0]->guid, group.second[0]->guid);
  }
}

}  // namespace

GuidsByName MatchParts(const std::vector<PartIdentity>& parts, bool are_nodes,
                       const GuidsByName& recorded, SeenParts& seen, const NewGuid& new_guid) {
  std::vector<Candidate> fresh;
  fresh.reserve(parts.size());
  for (const PartIdentity& part : parts)
    fresh.push_back({part.name, part.content, {}, part.positional});
  std::vector<Candidate> old;
  SeenParts vanished = seen;
  for (const auto& [name, guid] : recorded) {
    old.push_back({name, seen.contains(guid) ? seen[guid].content : Hash128{}, guid});
    vanished.erase(guid);
  }
  std::vector<Candidate> earlier;
  for (const auto& [guid, part] : vanished) earlier.push_back({part.name, part.content, guid});

  const Trait name = [](const Candidate& part) { return part.name; };
  const Trait kind = [&](const Candidate& part) {
    return are_nodes ? Cat(std::count(part.name.begin(), part.name.end(), '/'))
                     : Extension(part.name);
  };
  const Trait content = [&](const Candidate& part) {
    return part.content.empty() ? "" : part.content.ToHex() + (are_nodes ? "" : kind(part));
  };
  PairUnique(fresh, old, content, true);
  PairUnique(fresh, old, name);
  PairUnique(fresh, earlier, name);
  if (are_nodes) PairUnique(fresh, old, [](const Candidate& part) { return BaseName(part.name); });
  PairUnique(fresh, old, content);
  PairUnique(fresh, old, kind);

  GuidsByName guids;
  SeenParts now;
  std::set<std::string> names;
  for (const Candidate& part : fresh) {
    const Guid guid =
        part.guid.empty() ? new_guid((are_nodes ? "node " : "part ") + part.name) : part.guid;
    guids[part.name] = guid;
    now[guid] = {part.name, part.content};
    names.insert(part.name);
  }
  for (const auto* unmatched : {&old, &earlier}) {
    for (const Candidate& part : *unmatched) {
      if (!part.guid.empty() && now.size() < parts.size() + kMostVanished &&
          names.insert(part.name).second)
        now[part.guid] = {part.name, part.content};
    }
  }
  seen = std::move(now);
  return guids;
}

}  // namespace content
