#include "cooker/identity/meta_merge.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cooker/identity/json_members.h"
#include "cooker/identity/meta.h"

namespace content {
namespace {

template <class T>
struct Sides {
  T base;
  T ours;
  T theirs;
};

// Equal for values that differ only in layout and in the order of keys.
std::string Canonical(JsonValue value) {
  const bool is_object = value.Is(Json::Kind::kObject);
  if (!is_object && !value.Is(Json::Kind::kArray)) return value.WriteScalar();
  std::vector<std::string> items;
  for (const JsonValue item : value)
    items.push_back((is_object ? QuoteJson(item.key()) : "") + Canonical(item));
  if (is_object) std::sort(items.begin(), items.end());
  return Cat(is_object ? "{" : "[", Join(items, ","), "]");
}

std::string Canonical(std::string_view text) {
  return text.empty() ? "" : Canonical((*JsonDocument::Parse(text))->root());
}

// A part or a node, by its name.
struct Entry {
  Guid guid;  // Empty if it is not listed.
  bool is_gone = false;

  bool operator==(const Entry&) const = default;
};

// One merge, in which one side wins each conflict.
class Merge {
 public:
  Merge(bool theirs_win, std::string_view line_end, std::set<std::string>& conflicts)
      : theirs_win_(theirs_win), line_end_(line_end), conflicts_(conflicts) {}

  std::string Objects(const Sides<std::string_view>& sides, const std::string& prefix, int depth) {
    std::set<std::string> keys;
    for (const std::string_view side : {sides.base, sides.theirs}) {
      const auto document = JsonDocument::Parse(side);
      for (const JsonValue member : (*document)->root()) keys.insert(member.key());
    }
    std::string merged(sides.ours);
    for (const std::string& key : keys) {
      if (depth == 1 && (key == "parts" || key == "nodes" || key == kGoneKey)) continue;
      const std::optional<std::string> value = Values(
          {MemberText(sides.base, key), MemberText(sides.ours, key), MemberText(sides.theirs, key)},
          prefix + key, depth);
      if (value && value->empty()) RemoveMember(merged, key);
      if (value && !value->empty()) SetMember(merged, key, *value, depth, line_end_);
    }
    return merged;
  }

  void Guids(const Sides<Identity>& sides, GuidsByName Identity::*present,
             GuidsByName Identity::*gone, Identity& merged) {
    std::map<std::string, Sides<Entry>> entries;
    const auto add = [&](const Identity& identity, Entry Sides<Entry>::*side) {
      for (const auto& [name, guid] : identity.*present) entries[name].*side = {guid, false};
      for (const auto& [name, guid] : identity.*gone) entries[name].*side = {guid, true};
    };
    add(sides.base, &Sides<Entry>::base);
    add(sides.ours, &Sides<Entry>::ours);
    add(sides.theirs, &Sides<Entry>::theirs);
    merged.*present = merged.*gone = {};
    std::map<Guid, std::string> names;
    for (const auto& [name, versions] : entries) {
      const Entry entry = Entries(name, versions);
      if (entry.guid.empty()) continue;
      (merged.*(entry.is_gone ? gone : present))[name] = entry.guid;
      if (entry.is_gone || names.emplace(entry.guid, name).second) continue;
      // Each side gave it another name.
      const std::string other = names[entry.guid];
      conflicts_.insert({other, name});
      const bool wins = (theirs_win_ ? versions.theirs : versions.ours) == entry;
      (merged.*present).erase(wins ? other : name);
    }
    std::erase_if(merged.*gone, [&](const auto& entry) { return names.contains(entry.second); });
  }

 private:
  // Nothing to keep ours, and "" to remove it.
  std::optional<std::string> Values(const Sides<std::string_view>& sides, const std::string& name,
                                    int depth) {
    const Sides<std::string> values{Canonical(sides.base), Canonical(sides.ours),
                                    Canonical(sides.theirs)};
    if (values.theirs == values.ours || values.theirs == values.base) return std::nullopt;
    if (sides.ours.starts_with('{') && sides.theirs.starts_with('{'))
      return Objects({sides.base.starts_with('{') ? sides.base : "{}", sides.ours, sides.theirs},
                     name + ".", depth + 1);
    if (values.ours != values.base) conflicts_.insert(name);
    if (values.ours != values.base && !theirs_win_) return std::nullopt;
    return std::string(sides.theirs);
  }

  Entry Entries(const std::string& name, const Sides<Entry>& sides) {
    const auto& [base, ours, theirs] = sides;
    if (ours == base || (ours.guid.empty() && theirs != base)) return theirs;
    if (theirs == base || theirs.guid.empty()) return ours;
    if (ours.guid == theirs.guid) return {ours.guid, ours.is_gone && theirs.is_gone};
    if (ours.guid == base.guid || theirs.guid == base.guid)
      return ours.guid == base.guid ? theirs : ours;
    conflicts_.insert(name);
    return theirs_win_ ? theirs : ours;
  }

  const bool theirs_win_;
  const std::string_view line_end_;
  std::set<std::string>& conflicts_;
};

void AddNewComments(const Sides<std::string_view>& sides, std::string& merged) {
  const std::vector<std::string> old = CommentsIn(sides.base);
  std::string added;
  for (const std::string& comment : CommentsIn(sides.theirs)) {
    if (std::count(old.begin(), old.end(), comment) == 0 &&
        merged.find(comment) == std::string::npos)
      added += Cat(comment, LineEndOf(merged));
  }
  merged.insert(0, added);
}

// Puts marks around the lines in which two texts differ: around each, if they have as many.
std::string WithMarks(const std::string& ours, const std::string& theirs) {
  const auto lines_of = [](const std::string& text) {
    std::vector<std::string> lines;
    for (const std::string_view line : Split(text, '\n')) lines.push_back(Cat(line, "\n"));
    if (lines.back() == "\n") lines.pop_back();
    return lines;
  };
  const std::vector<std::string> a = lines_of(ours);
  const std::vector<std::string> b = lines_of(theirs);
  const std::string_view end = LineEndOf(ours);
  std::string marked;
  for (auto left = a.begin(), right = b.begin(); left != a.end() || right != b.end();) {
    if (left != a.end() && right != b.end() && *left == *right) {
      marked += *left++;
      ++right;
      continue;
    }
    auto stops = std::mismatch(left, a.end(), right, b.end(), std::not_equal_to());
    if (a.size() != b.size()) {
      const auto shared = std::mismatch(a.rbegin(), std::reverse_iterator(left), b.rbegin(),
                                        std::reverse_iterator(right));
      stops = {shared.first.base(), shared.second.base()};
    }
    marked += Cat("<<<<<<< ours", end, Join({left, stops.first}, ""), "=======", end,
                  Join({right, stops.second}, ""), ">>>>>>> theirs", end);
    std::tie(left, right) = stops;
  }
  return marked;
}

}  // namespace

std::string CombineMetas(const Identity& identity, std::string_view old, std::string_view own) {
  Sides<std::string> texts{"{}", DecodeText(old), DecodeText(own)};
  RemoveMember(texts.theirs, "suffix");
  const Sides<std::string_view> sides{texts.base, texts.ours, texts.theirs};
  std::set<std::string> conflicts;
  std::string text =
      WriteMeta(identity, Merge(true, LineEndOf(sides.ours), conflicts).Objects(sides, "", 1));
  AddNewComments(sides, text);
  return text;
}

MergedMeta MergeMetas(std::string_view base, std::string_view ours, std::string_view theirs,
                      const KindTable& kinds) {
  Diagnostics faults;
  const auto identity_of = [&](std::string_view text) {
    return ParseMeta(text, "", kinds, faults).value_or(Meta{}).identity;
  };
  // A base that cannot be read says nothing of who changed what.
  const bool has_base = ParseMeta(base, "", kinds, faults).has_value();
  faults.clear();
  const Sides<std::string> texts{has_base ? DecodeText(base) : "{}", DecodeText(ours),
                                 DecodeText(theirs)};
  const Sides<std::string_view> sides{texts.base, texts.ours, texts.theirs};
  const Sides<Identity> identities{identity_of(sides.base), identity_of(sides.ours),
                                   identity_of(sides.theirs)};
  std::set<std::string> conflicts;
  const auto merge = [&](bool theirs_win) {
    Merge one(theirs_win, LineEndOf(sides.ours), conflicts);
    const std::string text = one.Objects(sides, "", 1);
    // The GUIDs are still ours alone, so one that the other keys now repeat is no fault.
    std::string others = text;
    for (const char* key : {"parts", "nodes"}) RemoveMember(others, key);
    Identity identity = identity_of(others);
    one.Guids(identities, &Identity::parts, &Identity::gone_parts, identity);
    one.Guids(identities, &Identity::nodes, &Identity::gone_nodes, identity);
    for (const Identity* side : {theirs_win ? &identities.theirs : &identities.ours,
                                 theirs_win ? &identities.ours : &identities.theirs}) {
      for (const auto& entry : side->earlier_names) {
        if (identity.parts.contains(entry.first)) identity.earlier_names.insert(entry);
      }
    }
    std::string merged = WriteMeta(identity, text);
    AddNewComments(sides, merged);
    identity_of(merged);
    return merged;
  };
  if (!HasErrors(faults)) {
    const std::string merged = merge(false);
    const std::string text = conflicts.empty() ? merged : WithMarks(merged, merge(true));
    if (!HasErrors(faults)) return {text, {conflicts.begin(), conflicts.end()}};
  }
  std::erase_if(faults, [](const Diagnostic& fault) { return fault.severity != Severity::kError; });
  return {WithMarks(texts.ours, texts.theirs), {Cat("the whole file (", faults[0].message, ")")}};
}

}  // namespace content
