#include "cooker/project/meta.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/project/names.h"

namespace content {
namespace {

constexpr int kMetaVersion = 1;

class MetaReader {
 public:
  MetaReader(std::string_view text, const std::string& path) : text_(text), path_(path) {}

  Meta Read(const Json& root) {
    Meta meta;
    const Json* version = root.Find("version");
    if (version != nullptr && version->number > kMetaVersion) {
      Report(*version,
             Cat("this contentd knows only version ", kMetaVersion, " of metas; upgrade it"),
             "newer-version");
      return meta;
    }
    if (version != nullptr && version->number != kMetaVersion)
      Report(*version, Cat("version must be the number ", kMetaVersion));
    for (const Json* member : Members(root)) {
      if (member->key == "guid") {
        meta.identity.guid = ReadGuid(*member);
      } else if (member->key == "suffix") {
        meta.identity.suffix = member->string;
        if (!IsNameSuffix(member->string))
          Report(*member,
                 R"(suffix must be an underscore and a source's extension, such as "_glb")");
      } else if (member->key == "parts" || member->key == "nodes") {
        GuidsByName& guids = member->key == "parts" ? meta.identity.parts : meta.identity.nodes;
        for (const Json* part : Members(*member)) guids[part->key] = ReadGuid(*part);
      } else if (member->key == "settings") {
        for (const Json* setting : Members(*member)) ReadSetting(*setting, meta.settings);
      } else if (const std::string hint = DidYouMean(member->key, {"settings"});
                 !hint.empty() || !absl::IsNotFound(Settings().Set(*member))) {
        Report(*member,
               Cat("the key ", member->key, " is kept but has no effect",
                   hint.empty() ? "; put it in \"settings\"" : hint),
               "unknown-key");
      }
    }
    return meta;
  }

  Diagnostics TakeDiagnostics() { return std::move(diagnostics_); }

 private:
  void Report(const Json& at, std::string_view message, std::string_view code = "invalid-meta") {
    constexpr size_t kMostReported = 100;
    if (diagnostics_.size() >= kMostReported && (code == "unknown-key" || HasErrors(diagnostics_)))
      return;
    diagnostics_.push_back(ToDiagnostic(ErrorAt(text_, at.begin, code, message), path_));
    if (code == "unknown-key") diagnostics_.back().severity = Severity::kWarning;
  }

  std::vector<const Json*> Members(const Json& object) {
    if (!object.Is(Json::Kind::kObject)) {
      Report(object, Cat(object.key.empty() ? "a meta" : object.key, " must be an object"));
      return {};
    }
    std::vector<const Json*> members;
    std::set<std::string_view> keys;
    for (const Json& member : object.items) {
      if (!keys.insert(member.key).second)
        Report(member, Cat("the key ", member.key, " is repeated; keep one"));
      members.push_back(&member);
    }
    return members;
  }

  Guid ReadGuid(const Json& value) {
    const std::optional<Guid> guid = Guid::Parse(value.Is(Json::Kind::kString) ? value.string : "");
    if (!guid) Report(value, "a GUID is a string of 16 hex digits, not all zero");
    if (guid && !guids_.insert(*guid).second)
      Report(value, Cat("the GUID ", guid->ToString(),
                        " is here twice; remove one entry, and it gets a new one"));
    return guid.value_or(Guid{});
  }

  void ReadSetting(const Json& value, Settings& settings) {
    const absl::Status status = settings.Set(value);
    if (!status.ok())
      Report(value, std::string(status.message()),
             absl::IsNotFound(status) ? "unknown-key" : "invalid-meta");
  }

  std::string_view text_;
  const std::string& path_;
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

// Replaces the member's value, or adds the member at the end unless it is `optional`.
void SetMember(std::string& text, std::string_view key, const std::string& value, bool optional) {
  const absl::StatusOr<Json> root = ParseJson(text);
  CHECK(root.ok());
  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const auto lines = [&](const std::string& piece) {
    return absl::StrReplaceAll(piece, {{"\n", line_end}});
  };
  if (const Json* member = root->Find(key)) {
    if (WriteJson(*member) != WriteJson(*ParseJson(value)))
      text.replace(member->begin, member->end - member->begin, lines(value));
  } else if (!optional) {
    const bool first = root->items.empty();
    text.insert(first ? root->begin + 1 : root->items.back().end,
                lines(Cat(first ? "" : ",", "\n  \"", key, "\": ", value)));
  }
}

}  // namespace

std::optional<Meta> ParseMeta(std::string_view bytes, const std::string& path,
                              Diagnostics& diagnostics) {
  const std::string text = DecodeText(bytes);
  const absl::StatusOr<Json> root = ParseJson(text);
  if (!root.ok()) {
    diagnostics.push_back(ToDiagnostic(root.status(), path));
    if (diagnostics.back().code == "invalid-json")
      diagnostics.back().message += "; mend the meta, or delete it to have it made again";
    return std::nullopt;
  }
  MetaReader reader(text, path);
  Meta meta = reader.Read(*root);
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
