#include "cooker/identity/departures.h"

#include <algorithm>

#include "base/file_system.h"
#include "cooker/identity/trash.h"

namespace content {

std::string MetaLeftBy(const Project& project, const SourceRecord& absent) {
  std::string meta = MetaPath(absent.path);
  if (absent.state == SourceState::kOnlyMeta) return Exists(project.Absolute(meta)) ? meta : "";
  meta = TrashPath(meta);
  const absl::StatusOr<std::string> bytes = ReadDocumentFile(project.Absolute(meta));
  Diagnostics ignored;
  const std::optional<Meta> trashed =
      bytes.ok() ? ParseMeta(*bytes, meta, project.kinds(), ignored) : std::nullopt;
  // It may be that of an earlier file of the same path.
  const Guid guid = absent.identity.guid;
  return trashed && (guid.empty() || trashed->identity.guid == guid) ? meta : "";
}

bool WasRemovedByAPerson(IdentityPass& pass, const SourceRecord& absent) {
  if (!pass.git.IsInWorkTree(absent.path)) return true;
  // HEAD does not tell yet. Following a meta is undone if git goes on to remove that.
  if (pass.options.git_is_busy) return absent.state == SourceState::kOnlyMeta;
  if (pass.git.IsInHead(absent.path) || pass.git.IsInHead(MetaPath(absent.path))) return true;
  return (absent.has_new_guids || !MetaLeftBy(pass.project, absent).empty()) &&
         !pass.git.HadLately(absent.path);
}

bool AreFormatsOfOneThing(const Project& project, const std::string& a, const std::string& b) {
  const auto thing = [&](const std::string& path) {
    const std::optional<SourceKind> source = project.Classify(path);
    if (!source) return std::string();
    const Kind& kind = *source->kind;
    return kind.method == Kind::Method::kImport ? kind.cooked_extension : kind.MediumOf(path);
  };
  return a != b && !thing(a).empty() && thing(a) == thing(b);
}

size_t SharedEnd(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

}  // namespace content
