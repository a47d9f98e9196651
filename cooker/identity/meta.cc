#include "cooker/identity/meta.h"

#include <algorithm>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/json_members.h"

namespace content {
namespace {

constexpr int kMetaVersion = 1;
constexpr char kEarlierNamesKey[] = "earlier_names";
constexpr size_t kMostReported = 100;

class MetaReader {
 public:
  MetaReader(std::string_view text, const std::string& path, const KindTable& kinds,
             const SourceKind* source)
      : text_(text),
        path_(path),
        kinds_(kinds),
        source_(source),
        declared_(source == nullptr ? Declared() : DeclaredIn(source->settings)) {}

  Meta Read(JsonValue root) {
    Meta meta;
    const JsonValue version = root.Find("version");
    if (version && version.number() > kMetaVersion) {
      Report(version,
             Cat("this contentd knows only version ", kMetaVersion, " of metas; upgrade it"),
             "newer-version");
      return meta;
    }
    if (version && version.number() != kMetaVersion)
      Report(version, Cat("version must be the number ", kMetaVersion));
    for (const JsonValue member : Members(root)) {
      if (member.key() == "guid") {
        meta.identity.guid = ReadGuid(member);
      } else if (member.key() == "suffix") {
        meta.identity.suffix = member.string();
        if (!IsNameSuffix(kinds_, member.string()))
          Report(member,
                 R"(suffix must be an underscore and a source's extension, such as "_glb")");
      } else if (member.key() == "parts" || member.key() == "nodes") {
        GuidsByName& guids = member.key() == "parts" ? meta.identity.parts : meta.identity.nodes;
        for (const JsonValue part : Members(member)) guids[part.key()] = ReadGuid(part);
      } else if (member.key() == "settings") {
        for (const JsonValue setting : Members(member)) ReadSetting(setting, meta);
        if (member.CountItems() > 0) meta.settings_text = MemberText(text_, "settings");
      } else if (const std::string hint = DidYouMean(member.key(), {"settings"});
                 !hint.empty() || kinds_.settings().IsForPeople(member.key()) ||
                 declared_.contains(member.key())) {
        Report(member,
               Cat("the key ", member.key(), " is kept but has no effect",
                   hint.empty() ? "; put it in \"settings\"" : hint),
               "unknown-key");
      }
    }
    Identity& identity = meta.identity;
    identity.gone_parts = ReadGone(root.Find(kGoneKey).Find("parts"), identity.parts);
    identity.gone_nodes = ReadGone(root.Find(kGoneKey).Find("nodes"), identity.nodes);
    for (const JsonValue name : root.Find(kEarlierNamesKey)) {
      if (identity.parts.contains(name.key()) && name.Is(Json::Kind::kString))
        identity.earlier_names[name.key()] = name.string();
    }
    return meta;
  }

  Diagnostics TakeDiagnostics() { return std::move(diagnostics_); }

 private:
  void Report(JsonValue at, std::string_view message, std::string_view code = "invalid-meta") {
    const Severity severity = code == "no-effect"     ? Severity::kNote
                              : code == "unknown-key" ? Severity::kWarning
                                                      : Severity::kError;
    if (diagnostics_.size() >= kMostReported &&
        (severity != Severity::kError || HasErrors(diagnostics_)))
      return;
    diagnostics_.push_back(ToDiagnostic(ErrorAt(text_, at.offset(), code, message), path_));
    diagnostics_.back().severity = severity;
  }

  // Gives what to go through for the members.
  JsonValue Members(JsonValue object) {
    if (!object.Is(Json::Kind::kObject)) {
      Report(object, Cat(object.key().empty() ? "a meta" : object.key(), " must be an object"));
      return {};
    }
    for (const JsonValue member : object.RepeatedMembers(kMostReported))
      Report(member, Cat("the key ", member.key(), " is repeated; keep one"));
    return object;
  }

  Guid ReadGuid(JsonValue value) {
    const std::optional<Guid> guid = Guid::Parse(value.string());
    if (!guid) Report(value, "a GUID is a string of 16 hex digits, not all zero");
    if (guid && !guids_.insert(*guid).second)
      Report(value, Cat("the GUID ", guid->ToString(),
                        " is here twice; remove one entry, and it gets a new one"));
    return guid.value_or(Guid{});
  }

  // An earlier release keeps these as they are while it rewrites the others, so an entry that
  // clashes with those is out of date.
  GuidsByName ReadGone(JsonValue object, const GuidsByName& present) {
    GuidsByName gone;
    for (const JsonValue entry : object.Is(Json::Kind::kObject) ? object : JsonValue()) {
      const std::optional<Guid> guid = Guid::Parse(entry.string());
      if (guid && !present.contains(entry.key()) && guids_.insert(*guid).second)
        gone[entry.key()] = *guid;
    }
    return gone;
  }

  void ReadSetting(JsonValue value, Meta& meta) {
    const absl::Status status =
        kinds_.settings().Read(value.key(), value, meta.settings, declared_);
    if (source_ == nullptr) return;
    if (status.ok() && !kinds_.Applies(value.key(), *source_))
      Report(value,
             Cat("the setting ", value.key(), " does not apply to a source that the importer ",
                 source_->kind->name, " cooks"),
             "no-effect");
    if (!status.ok())
      Report(value, std::string(status.message()),
             absl::IsNotFound(status) ? "unknown-key" : "invalid-meta");
  }

  std::string_view text_;
  const std::string& path_;
  const KindTable& kinds_;
  const SourceKind* source_;
  const Declared declared_;
  Diagnostics diagnostics_;
  std::set<Guid> guids_;
};

// One entry a line, so that version control can merge them. Values are JSON.
std::string ObjectText(const std::map<std::string, std::string>& members, size_t depth) {
  const std::string indent(2 * depth, ' ');
  std::vector<std::string> lines;
  lines.reserve(members.size());
  for (const auto& [name, value] : members)
    lines.push_back(Cat(indent, "  ", QuoteJson(name), ": ", value));
  return lines.empty() ? "{}" : Cat("{\n", Join(lines, ",\n"), "\n", indent, "}");
}

std::string GuidObject(const GuidsByName& guids, size_t depth = 1) {
  std::map<std::string, std::string> members;
  for (const auto& [name, guid] : guids) members[name] = QuoteJson(guid.ToString());
  return ObjectText(members, depth);
}

std::string GoneObject(const Identity& identity) {
  std::map<std::string, std::string> members;
  if (!identity.gone_parts.empty()) members["parts"] = GuidObject(identity.gone_parts, 2);
  if (!identity.gone_nodes.empty()) members["nodes"] = GuidObject(identity.gone_nodes, 2);
  return ObjectText(members, 1);
}

std::string EarlierNamesObject(const Identity& identity) {
  std::map<std::string, std::string> members = identity.earlier_names;
  for (auto& [name, earlier] : members) earlier = QuoteJson(earlier);
  return ObjectText(members, 1);
}

std::string Flattened(JsonValue value) {
  if (!value.Is(Json::Kind::kObject))
    return value.Is(Json::Kind::kArray) ? "[" : value.WriteScalar();
  std::string members = "{";
  for (const JsonValue member : value) members += QuoteJson(member.key()) + Flattened(member);
  return members + "}";
}

enum class IfEmpty : uint8_t { kWrite, kDoNotAdd, kRemove };

void Update(std::string& text, std::string_view key, const std::string& value, IfEmpty if_empty) {
  const auto flat = [](std::string_view json) {
    return Flattened((*JsonDocument::Parse(json))->root());
  };
  const std::string_view written = MemberText(text, key);
  const bool is_empty = if_empty != IfEmpty::kWrite && (value == "{}" || value == R"("")");
  if (is_empty && if_empty == IfEmpty::kRemove) {
    // Any other value is a key of someone's own that has the same name.
    if (written.starts_with('{')) RemoveMember(text, key);
  } else if (written.empty() ? !is_empty : flat(written) != flat(value)) {
    SetMember(text, key, value, 1, LineEndOf(text));
  }
}

}  // namespace

std::optional<Meta> ParseMeta(std::string_view bytes, const std::string& path,
                              const KindTable& kinds, Diagnostics& diagnostics,
                              const SourceKind* source) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  const auto root = JsonDocument::Parse(text);
  if (!root.ok()) {
    diagnostics.push_back(ToDiagnostic(root.status(), path));
    if (diagnostics.back().code == "invalid-json")
      diagnostics.back().message += "; mend the meta, or delete it to have it made again";
    return std::nullopt;
  }
  MetaReader reader(text, path, kinds, source);
  Meta meta = reader.Read((*root)->root());
  const Diagnostics found = reader.TakeDiagnostics();
  diagnostics.insert(diagnostics.end(), found.begin(), found.end());
  return HasErrors(found) ? std::nullopt : std::optional(std::move(meta));
}

std::string WriteMeta(const Identity& identity, std::string_view previous,
                      std::string_view settings) {
  const bool is_new = previous.empty();
  std::string text = is_new ? "{\n}\n" : DecodeText(previous);
  Update(text, "version", Cat(kMetaVersion), IfEmpty::kWrite);
  if (!identity.guid.empty())
    Update(text, "guid", QuoteJson(identity.guid.ToString()), IfEmpty::kWrite);
  Update(text, "suffix", QuoteJson(identity.suffix), IfEmpty::kDoNotAdd);
  if (is_new) SetMember(text, "settings", settings.empty() ? "{}" : settings, 1, "\n");
  Update(text, "parts", GuidObject(identity.parts), IfEmpty::kDoNotAdd);
  Update(text, "nodes", GuidObject(identity.nodes), IfEmpty::kDoNotAdd);
  if (!is_new || !identity.earlier_names.empty())
    Update(text, kEarlierNamesKey, EarlierNamesObject(identity), IfEmpty::kRemove);
  if (!is_new || !identity.gone_parts.empty() || !identity.gone_nodes.empty())
    Update(text, kGoneKey, GoneObject(identity), IfEmpty::kRemove);
  return text;
}

}  // namespace content
