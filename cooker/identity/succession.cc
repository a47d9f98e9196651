#include "cooker/identity/succession.h"

#include <algorithm>

#include "base/file_system.h"
#include "base/log.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/adoption.h"
#include "cooker/identity/departures.h"
#include "cooker/identity/meta_merge.h"
#include "cooker/identity/meta_writer.h"
#include "cooker/identity/trash.h"

namespace content {
namespace {

// After this long, a copy has a life of its own.
constexpr int64_t kCopyNanoseconds = int64_t{24} * 3600 * 1'000'000'000;

// Read when first needed.
using SharedHashes = std::optional<std::vector<Hash128>>;

std::vector<SourceRecord> InOtherFormats(IdentityPass& pass, const SourceRecord& past) {
  std::vector<SourceRecord> others = pass.sources.WithStem(WithoutExtension(past.path));
  std::erase_if(others, [&](const SourceRecord& other) {
    const bool came_second = (!other.identity.suffix.empty() && past.identity.suffix.empty()) ||
                             (other.has_new_guids && other.arrived_at > past.arrived_at);
    return !other.present() || !came_second ||
           !AreFormatsOfOneThing(pass.project, past.path, other.path);
  });
  return others;
}

std::vector<SourceRecord> Copies(IdentityPass& pass, const SourceRecord& past,
                                 SharedHashes& shared) {
  if (past.hash == HashBytes("")) return {};
  std::vector<SourceRecord> copies = pass.sources.NewWithHash(
      past.hash, std::max(past.arrived_at, past.absent_since - kCopyNanoseconds));
  std::erase_if(copies, [&](const SourceRecord& copy) { return copy.importer != past.importer; });
  // Of several, only those with its own file name are any likelier than the rest.
  size_t most = 0;
  for (const SourceRecord& copy : copies) most = std::max(most, SharedEnd(copy.path, past.path));
  if (most > BaseName(past.path).size()) {
    std::erase_if(copies, [&](const auto& copy) { return SharedEnd(copy.path, past.path) < most; });
  } else if (!copies.empty()) {
    // Under another name, it may as well be a copy of a twin that is still here.
    if (!shared) shared = pass.sources.SharedHashes();
    if (std::binary_search(shared->begin(), shared->end(), past.hash)) return {};
  }
  return copies;
}

// Whether people count on the GUIDs that it has now.
bool IsEstablished(IdentityPass& pass, const SourceRecord& source) {
  const std::set<Guid> guids = AssetGuids(source.identity);
  const FileStat meta = Stat(pass.project.Absolute(MetaPath(source.path))).value_or(FileStat{});
  return source.own_guid || !source.meta_from.empty() || HasErrors(source.meta_diagnostics) ||
         (meta.exists() && IsReadOnly(meta)) || pass.git.IsInHead(MetaPath(source.path)) ||
         std::any_of(guids.begin(), guids.end(), pass.options.is_referenced);
}

std::optional<SourceRecord> SuccessorOf(IdentityPass& pass, const SourceRecord& past,
                                        SharedHashes& shared) {
  for (const bool is_copy : {false, true}) {
    std::vector<SourceRecord> found =
        is_copy ? Copies(pass, past, shared) : InOtherFormats(pass, past);
    std::erase_if(found, [&](const SourceRecord& source) { return IsEstablished(pass, source); });
    if (found.empty()) continue;
    if (found.size() == 1 && WasRemovedByAPerson(pass, past)) return found[0];
    break;
  }
  return std::nullopt;
}

absl::Status TakeOver(IdentityPass& pass, const SourceRecord& past, SourceRecord& heir) {
  if (heir.meta_hash.empty()) {
    Inherit(pass, past, heir);
    return absl::OkStatus();
  }
  const Project& project = pass.project;
  const std::string left = MetaLeftBy(project, past);
  ASSIGN_OR_RETURN(const std::string old, left.empty()
                                              ? WriteMeta(past.identity, "", past.meta_settings)
                                              : ReadDocumentFile(project.Absolute(left)));
  Diagnostics ignored;
  if (!ParseMeta(old, left, project.kinds(), ignored))
    return absl::FailedPreconditionError(Cat(left, " has errors"));
  RETURN_IF_ERROR(RewriteMeta(
      project, heir, [&](std::string_view own) { return CombineMetas(past.identity, old, own); }));
  pass.changes.wrote.insert(pass.changes.wrote.end(), {MetaPath(heir.path), MetaPath(past.path)});
  if (left == MetaPath(past.path)) MoveToTrash(project, left).IgnoreError();
  Inherit(pass, past, heir);
  heir.meta_from.clear();
  return absl::OkStatus();
}

// Returns whether the matter is decided.
bool Succeed(IdentityPass& pass, const SourceRecord& past, SharedHashes& shared,
             std::vector<SourceRecord>& heirs) {
  std::optional<SourceRecord> heir = SuccessorOf(pass, past, shared);
  if (!heir || std::any_of(heirs.begin(), heirs.end(),
                           [&](const SourceRecord& other) { return other.path == heir->path; }))
    return true;
  if (past.absent_since >= pass.options.left_before) {
    pass.changes.is_unfinished = true;
    return false;
  }
  // Then git has the tree as it is, and only a cook may change that.
  if (pass.options.writer == MetaWriter::kWatcher && pass.git.IsInHead(heir->path) &&
      !pass.git.IsInHead(past.path))
    return false;
  if (const absl::Status status = TakeOver(pass, past, *heir); !status.ok()) {
    LogWarning(Cat(heir->path, " could not take the place of ", past.path, ": ",
                   std::string(status.message())));
    return false;
  }
  pass.changes.sources[heir->path] = Cat("it took the place of ", past.path);
  heirs.push_back(*std::move(heir));
  return true;
}

}  // namespace

std::vector<SourceRecord> FindSuccessors(IdentityPass& pass) {
  std::vector<SourceRecord> heirs;
  if (pass.options.writer == MetaWriter::kNobody) return heirs;
  SharedHashes shared;
  for (const std::string& path : pass.sources.JustLeft()) {
    std::optional<SourceRecord> past = pass.sources.Find(path);
    if (!past || !pass.catalog.status().ok()) continue;
    const bool lives_on = past->identity.guid.empty() || pass.sources.IsTaken(past->identity.guid);
    if (!lives_on && !Succeed(pass, *past, shared, heirs)) continue;
    past->just_left = false;
    if (lives_on && past->state == SourceState::kDeparted) {
      pass.sources.Erase(path);
    } else if (pass.sources.Find(path)) {
      pass.sources.Put(*past);
    }
  }
  return heirs;
}

}  // namespace content
