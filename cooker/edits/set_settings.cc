#include "cooker/edits/set_settings.h"

#include <span>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/identity/json_members.h"
#include "cooker/identity/meta.h"
#include "cooker/publish/find_by_name.h"

namespace content {
namespace {

// A GUID can look like a number, and a bare list has commas.
std::string AsJson(const Setting* row, const std::string& value) {
  using Type = Setting::Type;
  const absl::StatusOr<Json> parsed = ParseJson(value);
  const bool is_text =
      row != nullptr && (row->Refers() || row->type == Type::kWord || row->type == Type::kList);
  if (parsed.ok() && !(is_text && parsed->Is(Json::Kind::kNumber))) return WriteJson(*parsed);
  if (row == nullptr || row->type != Type::kList) return QuoteJson(value);
  std::vector<std::string> items;
  for (const std::string_view item : Split(value, ',')) items.push_back(QuoteJson(item));
  return Cat("[", Join(items, ", "), "]");
}

// `keys` lead from the object, which is at that depth, to the member.
void Assign(std::string& object, std::span<const std::string> keys, const std::string& json,
            int depth, std::string_view line_end) {
  if (keys.size() == 1)
    return json.empty() ? RemoveMember(object, keys[0])
                        : SetMember(object, keys[0], json, depth, line_end);
  std::string inner(MemberText(object, keys[0]));
  if (!inner.starts_with('{') && json.empty()) return;
  if (!inner.starts_with('{')) inner = "{}";
  Assign(inner, keys.subspan(1), json, depth + 1, line_end);
  SetMember(object, keys[0], inner, depth, line_end);
}

absl::Status CheckAssignment(const KindTable& kinds, const std::string& source,
                             const SourceKind& kind, const std::vector<std::string>& keys,
                             const std::string& json) {
  const std::string whole = keys.size() == 2 ? json : Cat("{", QuoteJson(keys[2]), ":", json, "}");
  ASSIGN_OR_RETURN(const auto document, JsonDocument::Parse(whole));
  SettingValues values;
  const absl::Status status =
      kinds.settings().Read(keys[1], document->root(), values, DeclaredIn(kind.settings));
  if (!status.ok()) return absl::InvalidArgumentError(status.message());
  if (kinds.Applies(keys[1], kind)) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat("the setting ", keys[1], " does not apply to ", source,
                                        "; contentctl settings lists those that do"));
}

absl::Status PlanMeta(const EditContext& context, const SourceRecord& source,
                      const SourceKind& kind, const Assignments& assignments,
                      FileChanges& changes) {
  const KindTable& kinds = context.project().kinds();
  const std::string path = MetaPath(source.path);
  const absl::StatusOr<std::string> bytes = ReadDocumentFile(context.project().Absolute(path));
  if (!absl::IsNotFound(bytes.status())) RETURN_IF_ERROR(bytes.status());
  const std::string before = bytes.ok() ? DecodeText(*bytes)
                                        : WriteMeta(source.own_guid ? Identity() : source.identity,
                                                    "", source.meta_settings);
  if (const auto root = JsonDocument::Parse(before);
      !root.ok() || !(*root)->root().Is(Json::Kind::kObject))
    return absl::FailedPreconditionError(
        Cat(path, " cannot be read, so nothing was changed: ",
            root.ok() ? "it is not a JSON object" : ToDiagnostic(root.status()).message));
  std::string text = before;
  for (const auto& [name, value] : assignments) {
    const size_t dot = name.find('.');
    std::vector<std::string> keys = {"settings", name.substr(0, dot)};
    if (dot != std::string::npos) keys.push_back(name.substr(dot + 1));
    const std::string json = value.empty() ? "" : AsJson(kinds.settings().Find(name), value);
    if (!json.empty()) RETURN_IF_ERROR(CheckAssignment(kinds, source.path, kind, keys, json));
    Assign(text, keys, json, 1, LineEndOf(before));
  }
  if (text != before)
    changes.Write(path, bytes.ok() ? std::optional(*bytes) : std::nullopt,
                  EncodeTextLike(text, bytes.value_or("")));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<FileChanges> PlanSet(const EditContext& context,
                                    const std::vector<std::string>& names,
                                    const Assignments& assignments) {
  if (names.empty() || assignments.empty())
    return absl::InvalidArgumentError("give at least one asset and one KEY=VALUE");
  const Project& project = context.project();
  Database& database = context.catalog.database();
  FileChanges changes;
  for (const std::string& name : names) {
    // A shell's * also gives the metas.
    const std::string path =
        FindSource(project.kinds(), database, context.profile,
                   name.ends_with(kMetaExtension) ? WithoutExtension(name) : name)
            .value_or("");
    const std::optional<SourceRecord> source = SourceTable(database).Find(path);
    const std::optional<SourceKind> kind = project.Classify(path);
    if (!source || !source->present() || !kind)
      return absl::NotFoundError(Cat("no source or asset ", name));
    RETURN_IF_ERROR(CheckConfined(project, path));
    RETURN_IF_ERROR(PlanMeta(context, *source, *kind, assignments, changes));
  }
  return changes;
}

}  // namespace content
