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

// The content of a part that the last import lacked. A meta may list it yet, as after a merge, but
// no new part is that one under another name.
constexpr Hash128 kAbsent{0, 1};

struct Candidate {
  std::string name;
  Hash128 content;
  Guid guid;
  bool positional = false;
  std::string kind;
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

// A primitive is of another kind than a whole mesh, though it may have the content that one had.
void SetKinds(std::vector<Candidate>& parts, bool are_nodes) {
  std::set<std::string_view> names;
  for (size_t i = 0; !are_nodes && i < parts.size(); ++i) names.insert(parts[i].name);
  for (Candidate& part : parts) {
    part.kind = are_nodes ? Cat(std::count(part.name.begin(), part.name.end(), '/'))
                : names.contains(WholeMeshOf(part.name)) ? "primitive"
                                                         : Extension(part.name);
  }
}

}  // namespace

std::string WholeMeshOf(const std::string& part) {
  if (!part.ends_with(".mesh")) return "";
  const std::string stem = WithoutExtension(part);
  const std::string number = Extension(stem);
  // Blender's "Cube.001" is a name of its own.
  const bool is_position = number.size() > 1 && (number[1] != '0' || number.size() == 2) &&
                           number.find_first_not_of("0123456789", 1) == std::string::npos;
  return is_position ? WithoutExtension(stem) + ".mesh" : "";
}

void MatchParts(const std::vector<PartIdentity>& parts, bool are_nodes, GuidsByName& recorded,
                GuidsByName& gone, SeenParts& seen, const NewGuid& new_guid) {
  std::vector<Candidate> fresh;
  fresh.reserve(parts.size());
  for (const PartIdentity& part : parts)
    fresh.push_back({part.name, part.content, {}, part.positional});
  SeenParts vanished = seen;
  const auto candidates = [&](const GuidsByName& guids) {
    std::vector<Candidate> list;
    for (const auto& [name, guid] : guids) {
      list.push_back({name, seen.contains(guid) ? seen[guid].content : Hash128{}, guid});
      vanished.erase(guid);
    }
    return list;
  };
  std::vector<Candidate> old = candidates(recorded);
  std::vector<Candidate> listed_as_gone = candidates(gone);
  std::vector<Candidate> earlier;
  for (const auto& [guid, part] : vanished) earlier.push_back({part.name, part.content, guid});
  SetKinds(fresh, are_nodes);
  SetKinds(old, are_nodes);

  const Trait name = [](const Candidate& part) { return part.name; };
  const Trait content = [&](const Candidate& part) {
    return part.content.empty() ? "" : part.content.ToHex() + (are_nodes ? "" : part.kind);
  };
  PairUnique(fresh, old, content, true);
  PairUnique(fresh, old, name);
  PairUnique(fresh, listed_as_gone, name);
  PairUnique(fresh, earlier, name);
  if (are_nodes) PairUnique(fresh, old, [](const Candidate& part) { return BaseName(part.name); });
  PairUnique(fresh, old, content);
  // The copies of an instanced node differ only in where they are.
  if (are_nodes)
    PairUnique(fresh, old, [&](const Candidate& part) {
      return part.content.empty() ? "" : content(part) + DirName(part.name);
    });
  PairUnique(fresh, old,
             [](const Candidate& part) { return part.content == kAbsent ? "" : part.kind; });

  recorded = gone = {};
  seen = {};
  for (const Candidate& part : fresh) {
    const Guid guid =
        part.guid.empty() ? new_guid((are_nodes ? "node " : "part ") + part.name) : part.guid;
    recorded[part.name] = guid;
    seen[guid] = {part.name, part.content};
  }
  std::set<std::string> names;
  for (const auto* unmatched : {&old, &listed_as_gone, &earlier}) {
    for (const Candidate& part : *unmatched) {
      if (part.guid.empty() || recorded.contains(part.name) || !names.insert(part.name).second)
        continue;
      if (unmatched != &earlier) gone[part.name] = part.guid;
      if (seen.size() < parts.size() + kMostVanished) seen[part.guid] = {part.name, kAbsent};
    }
  }
}

}  // namespace content
