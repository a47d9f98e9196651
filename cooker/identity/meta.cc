#include "cooker/identity/meta.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"

namespace content {
namespace {

constexpr int kMetaVersion = 1;
constexpr size_t kMostReported = 100;

class MetaReader {
 public:
  MetaReader(std::string_view text, const std::string& path, const KindTable& kinds)
      : text_(text), path_(path), kinds_(kinds) {}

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
        for (const JsonValue setting : Members(member)) ReadSetting(setting, meta.settings);
      } else if (const std::string hint = DidYouMean(member.key(), {"settings"});
                 !hint.empty() || kinds_.settings().IsForPeople(member.key())) {
        Report(member,
               Cat("the key ", member.key(), " is kept but has no effect",
                   hint.empty() ? "; put it in \"settings\"" : hint),
               "unknown-key");
      }
    }
    return meta;
  }

  Diagnostics TakeDiagnostics() { return std::move(diagnostics_); }

 private:
  void Report(JsonValue at, std::string_view message, std::string_view code = "invalid-meta") {
    if (diagnostics_.size() >= kMostReported && (code == "unknown-key" || HasErrors(diagnostics_)))
      return;
    diagnostics_.push_back(ToDiagnostic(ErrorAt(text_, at.offset(), code, message), path_));
    if (code == "unknown-key") diagnostics_.back().severity = Severity::kWarning;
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

  void ReadSetting(JsonValue value, SettingValues& settings) {
    const absl::Status status = kinds_.settings().Read(value.key(), value, settings);
    if (!status.ok())
      Report(value, std::string(status.message()),
             absl::IsNotFound(status) ? "unknown-key" : "invalid-meta");
  }

  std::string_view text_;
  const std::string& path_;
  const KindTable& kinds_;
  Diagnostics diagnostics_;
  std::set<Guid> guids_;
};

// One entry a line, so that version control can merge them.
std::string GuidObject(const GuidsByName& guids) {
  std::vector<std::string> lines;
  for (const auto& [name, guid] : guids)
    lines.push_back(Cat("    ", QuoteJson(name), ": \"", guid.ToString(), "\""));
  return lines.empty() ? "{}" : Cat("{\n", Join(lines, ",\n"), "\n  }");
}

// `ours` is a number, a string, or an object of strings.
bool HoldsTheSame(std::string_view written, std::string_view ours) {
  const auto flat = [](std::string_view text) {
    const auto document = JsonDocument::Parse(text);
    const JsonValue value = (*document)->root();
    if (!value.Is(Json::Kind::kObject))
      return value.Is(Json::Kind::kArray) ? "[" : value.WriteScalar();
    std::string members = "{";
    for (const JsonValue member : value)
      members += QuoteJson(member.key()) + QuoteJson(member.string());
    return members;
  };
  return flat(written) == flat(ours);
}

// Replaces the member's value, or adds the member at the end unless it is `optional`.
void SetMember(std::string& text, std::string_view key, const std::string& value, bool optional) {
  const absl::StatusOr<OuterMember> member = FindOuterMember(text, key);
  CHECK(member.ok());
  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const auto lines = [&](const std::string& piece) {
    return absl::StrReplaceAll(piece, {{"\n", line_end}});
  };
  if (!member->value.empty()) {
    if (!HoldsTheSame(member->value, value))
      text.replace(member->value.data() - text.data(), member->value.size(), lines(value));
  } else if (!optional) {
    text.insert(member->append_at,
                lines(Cat(member->has_members ? "," : "", "\n  \"", key, "\": ", value)));
  }
}

}  // namespace

std::optional<Meta> ParseMeta(std::string_view bytes, const std::string& path,
                              const KindTable& kinds, Diagnostics& diagnostics) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  const auto root = JsonDocument::Parse(text);
  if (!root.ok()) {
    diagnostics.push_back(ToDiagnostic(root.status(), path));
    if (diagnostics.back().code == "invalid-json")
      diagnostics.back().message += "; mend the meta, or delete it to have it made again";
    return std::nullopt;
  }
  MetaReader reader(text, path, kinds);
  Meta meta = reader.Read((*root)->root());
  const Diagnostics found = reader.TakeDiagnostics();
  diagnostics.insert(diagnostics.end(), found.begin(), found.end());
  return HasErrors(found) ? std::nullopt : std::optional(std::move(meta));
}

std::string WriteMeta(const Identity& identity, std::string_view previous) {
  std::string text = previous.empty() ? "{\n}\n" : DecodeText(previous);
  SetMember(text, "version", Cat(kMetaVersion), false);
  if (!identity.guid.empty()) SetMember(text, "guid", QuoteJson(identity.guid.ToString()), false);
  SetMember(text, "suffix", QuoteJson(identity.suffix), identity.suffix.empty());
  if (previous.empty()) SetMember(text, "settings", "{}", false);
  SetMember(text, "parts", GuidObject(identity.parts), identity.parts.empty());
  SetMember(text, "nodes", GuidObject(identity.nodes), identity.nodes.empty());
  return text;
}

}  // namespace content
