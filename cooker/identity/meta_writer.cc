#include "cooker/identity/meta_writer.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <map>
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

struct PreparedMeta {
  const SourceRecord* source;
  std::string target;            // Where the meta really is, if it is a link.
  std::string temporary_folder;  // Empty for its own.
  std::string temporary;
  Hash128 hash;
};

absl::Status Overtaken() { return absl::AbortedError("it changed while it was being written"); }

// The kernel refuses a read lease on such a file. Where it grants none at all, there is no telling.
bool IsOpenForWriting(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path, File::Mode::kRead);
  // Someone who opens it meanwhile sends a signal, and the default one would end the process.
  return file.ok() && fcntl(file->fd(), F_SETSIG, SIGURG) == 0 &&
         fcntl(file->fd(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

// A half-written file beside the meta could be swept up by `git add`, or make that fail. Gives ""
// where the scratch folder will not do.
std::string TemporaryFolderFor(const Project& project, const std::string& folder) {
  std::string scratch = project.scratch_folder();
  const bool passes_group_on = (Stat(folder).value_or(FileStat{}).permissions & S_ISGID) != 0;
  // The kernel compares the two mounts before it looks for the file.
  const auto can_rename = [&] {
    return absl::IsNotFound(Rename(scratch + "/none", folder + "/.none", RenameMode::kNoReplace));
  };
  return !passes_group_on && MakeFolders(scratch, project.content_folder()).ok() && can_rename()
             ? scratch
             : "";
}

absl::Status BringMeta(const Project& project, SourceRecord& source,
                       std::vector<std::string>& changed) {
  const std::string from = project.Absolute(source.meta_from);
  if (Exists(WithoutExtension(from))) {
    if (project.FolderOf(source.meta_from)) return Overtaken();
    // In the trash the two stay together, and this source gets a new meta with the same content.
    source.meta_from.clear();
    source.meta_hash = {};
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(from));
  Diagnostics ignored;
  if (!ParseMeta(bytes, from, project.kinds(), ignored)) return Overtaken();
  RETURN_IF_ERROR(MoveFile(from, project.Absolute(MetaPath(source.path))));
  changed.push_back(std::exchange(source.meta_from, ""));
  source.meta_hash = HashBytes(bytes);
  return absl::OkStatus();
}

// Gives the new text from the old one and what that holds, or nothing if it is right as it is.
using MakeText = std::function<std::optional<std::string>(std::string_view, const Meta&)>;

// Leaves `temporary` empty when there is nothing to write.
absl::Status Prepare(const Project& project, PreparedMeta& meta, const MakeText& make_text) {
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
  const std::optional<std::string> text = make_text(previous, *held);
  if (!text) return absl::OkStatus();
  if (stat.exists() && IsReadOnly(stat))
    return absl::PermissionDeniedError("it is read-only; check it out or make it writable");
  if (IsOpenForWriting(project.Absolute(meta.source->path)))
    return absl::UnavailableError("a program still has the source open for writing");
  meta.hash = HashBytes(*text);
  meta.temporary =
      JoinPath(stat.is_symlink || meta.temporary_folder.empty() ? DirName(meta.target)
                                                                : meta.temporary_folder,
               Cat(".", HashBytes(meta.target).ToHex(), kTemporarySuffix));
  RETURN_IF_ERROR(WriteFile(meta.temporary, *text));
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

void Discard(const PreparedMeta& meta) {
  if (!meta.temporary.empty()) RemoveFile(meta.temporary).IgnoreError();
}

}  // namespace

bool IsReadOnly(const FileStat& stat) { return (stat.permissions & 0222) == 0; }

std::vector<std::string> WriteMetas(const Project& project, std::vector<SourceRecord>& sources) {
  std::vector<std::string> changed;
  std::vector<PreparedMeta> metas;
  std::vector<absl::Status> outcomes;
  std::map<std::string, std::string> temporary_folders;
  for (SourceRecord& source : sources) {
    const std::string target = project.Absolute(MetaPath(source.path));
    const auto [folder, is_new] = temporary_folders.try_emplace(DirName(target));
    if (is_new) folder->second = TemporaryFolderFor(project, folder->first);
    metas.push_back({&source, target, folder->second});
    changed.push_back(MetaPath(source.path));
    outcomes.push_back(source.meta_from.empty() ? absl::OkStatus()
                                                : BringMeta(project, source, changed));
  }
  constexpr size_t kWorthAThread = 32;
  InParallel(metas.size(), kWorthAThread, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const SourceRecord& source = sources[i];
      const auto text = [&](std::string_view previous, const Meta& held) {
        return !previous.empty() && held.identity == source.identity
                   ? std::nullopt
                   : std::optional(WriteMeta(source.identity, previous, source.meta_settings));
      };
      if (outcomes[i].ok()) outcomes[i] = Prepare(project, metas[i], text);
    }
  });
  std::set<std::string> temporaries;
  for (size_t i = 0; i < metas.size(); ++i) {
    if (outcomes[i].ok() && !metas[i].temporary.empty()) temporaries.insert(metas[i].temporary);
  }
  const absl::Status synced = SyncPaths(temporaries);
  for (size_t i = 0; i < metas.size(); ++i) {
    SourceRecord& source = sources[i];
    if (outcomes[i].ok()) outcomes[i] = synced.ok() ? Install(project, metas[i]) : synced;
    source.meta_error = std::string(outcomes[i].message());
    if (!outcomes[i].ok()) {
      Discard(metas[i]);
      continue;
    }
    source.meta_hash = metas[i].hash;
    source.meta_suffix = source.identity.suffix;
    source.meta_unwritten = false;
    source.meta_wait = MetaWait::kNone;
  }
  return changed;
}

absl::Status RewriteMeta(const Project& project, const SourceRecord& source,
                         const std::function<std::string(std::string_view)>& change) {
  PreparedMeta meta{&source, project.Absolute(MetaPath(source.path))};
  meta.temporary_folder = TemporaryFolderFor(project, DirName(meta.target));
  absl::Status status = Prepare(
      project, meta, [&](std::string_view text, const Meta& /*held*/) { return change(text); });
  if (status.ok()) status = SyncPath(meta.temporary);
  if (status.ok()) status = Install(project, meta);
  if (!status.ok()) Discard(meta);
  return status;
}

}  // namespace content
