#include "cooker/identity/meta_writer.h"

#include <set>

#include "base/file_system.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/meta.h"
#include "cooker/identity/trash.h"

namespace content {
namespace {

constexpr uint32_t kWriteBits = 0222;

struct PreparedMeta {
  SourceRecord* source;
  std::string target;  // Where the meta really is, if it is a link.
  std::string temporary;
  Hash128 hash;
};

absl::Status Overtaken() { return absl::AbortedError("it changed while it was being written"); }

absl::Status BringMeta(const Project& project, SourceRecord& source,
                       std::vector<std::string>& changed) {
  const std::string from = project.Absolute(source.meta_from);
  if (Exists(WithoutExtension(from))) return Overtaken();
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(from));
  Diagnostics ignored;
  if (!ParseMeta(bytes, from, project.kinds(), ignored)) return Overtaken();
  RETURN_IF_ERROR(MoveFile(from, project.Absolute(MetaPath(source.path))));
  changed.push_back(std::exchange(source.meta_from, ""));
  source.meta_hash = HashBytes(bytes);
  return absl::OkStatus();
}

// Leaves `temporary` empty when the meta is right as it is.
absl::Status Prepare(const Project& project, PreparedMeta& meta) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(meta.target));
  std::string previous;
  if (stat.exists()) {
    ASSIGN_OR_RETURN(previous, ReadFile(meta.target));
    ASSIGN_OR_RETURN(meta.target, RealPath(meta.target));
  }
  if ((stat.exists() ? HashBytes(previous) : Hash128{}) != meta.source->meta_hash)
    return Overtaken();
  Diagnostics ignored;
  const std::optional<Meta> held =
      stat.exists() ? ParseMeta(previous, meta.target, project.kinds(), ignored) : Meta{};
  if (!held) return Overtaken();
  meta.hash = meta.source->meta_hash;
  if (stat.exists() && held->identity == meta.source->identity) return absl::OkStatus();
  if (stat.exists() && (stat.permissions & kWriteBits) == 0)
    return absl::PermissionDeniedError("it is read-only; check it out or make it writable");
  const std::string text = WriteMeta(meta.source->identity, previous);
  meta.hash = HashBytes(text);
  meta.temporary =
      JoinPath(DirName(meta.target), Cat(".", HashBytes(meta.target).ToHex(), kTemporarySuffix));
  RETURN_IF_ERROR(WriteFile(meta.temporary, text));
  return stat.exists() ? SetPermissions(meta.temporary, stat.permissions) : absl::OkStatus();
}

absl::Status Install(const Project& project, const PreparedMeta& meta) {
  if (meta.temporary.empty()) return absl::OkStatus();
  if (!Exists(project.Absolute(meta.source->path))) return Overtaken();
  if (meta.source->meta_hash.empty())
    return Rename(meta.temporary, meta.target, RenameMode::kNoReplace);
  if (HashFile(meta.target).value_or(Hash128{}) != meta.source->meta_hash) return Overtaken();
  return Rename(meta.temporary, meta.target, RenameMode::kReplace);
}

void RecordFailure(const PreparedMeta& meta, const absl::Status& status) {
  meta.source->meta_error = std::string(status.message());
  if (!meta.temporary.empty()) RemoveFile(meta.temporary).IgnoreError();
}

}  // namespace

std::vector<std::string> WriteMetas(const Project& project, std::vector<SourceRecord>& sources) {
  std::vector<std::string> changed;
  std::vector<PreparedMeta> all;
  std::vector<absl::Status> outcomes;
  for (SourceRecord& source : sources) {
    all.push_back({&source, project.Absolute(MetaPath(source.path))});
    changed.push_back(MetaPath(source.path));
    outcomes.push_back(source.meta_from.empty() ? absl::OkStatus()
                                                : BringMeta(project, source, changed));
  }
  constexpr size_t kWorthAThread = 32;
  InParallel(all.size(), kWorthAThread, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (outcomes[i].ok()) outcomes[i] = Prepare(project, all[i]);
    }
  });
  std::vector<PreparedMeta> prepared;
  std::set<std::string> temporaries;
  for (size_t i = 0; i < all.size(); ++i) {
    if (!outcomes[i].ok()) {
      RecordFailure(all[i], outcomes[i]);
      continue;
    }
    if (!all[i].temporary.empty()) temporaries.insert(all[i].temporary);
    prepared.push_back(std::move(all[i]));
  }
  const absl::Status synced = SyncPaths(temporaries);
  for (const PreparedMeta& meta : prepared) {
    if (const absl::Status status = synced.ok() ? Install(project, meta) : synced; !status.ok()) {
      RecordFailure(meta, status);
      continue;
    }
    meta.source->meta_hash = meta.hash;
    meta.source->meta_suffix = meta.source->identity.suffix;
    meta.source->meta_unwritten = false;
    meta.source->meta_error.clear();
  }
  return changed;
}

}  // namespace content
