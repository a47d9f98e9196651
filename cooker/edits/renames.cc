#include "cooker/edits/renames.h"

#include "base/archive.h"
#include "base/file_system.h"
#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/identity/trash.h"
#include "cooker/project/project.h"

namespace content {
namespace {

// Its first line is its version.
constexpr char kJournal[] = "content/edit.journal";
constexpr std::string_view kJournalStart = "1\n";

}  // namespace

absl::Status Renames::Step::Do(std::vector<std::string>& made_folders) const {
  if (!backup.empty()) {
    if (HashFile(to).value_or(Hash128{}) != replaces)
      return absl::AbortedError(Cat(to, " was saved meanwhile"));
    return Rename(from, to, RenameMode::kReplace);
  }
  const auto known = static_cast<ptrdiff_t>(made_folders.size());
  for (std::string folder = DirName(to); !Exists(folder) && folder != "/"; folder = DirName(folder))
    made_folders.insert(made_folders.begin() + known, folder);
  RETURN_IF_ERROR(MakeFolders(DirName(to)));
  return MoveFile(from, to);
}

absl::Status Renames::Step::Undo() const {
  return backup.empty() ? MoveFile(to, from) : Rename(backup, to, RenameMode::kReplace);
}

Renames::~Renames() {
  for (const std::string& spare : spares_) RemoveFile(spare).IgnoreError();
}

absl::Status Renames::Write(const std::string& path, const std::optional<std::string>& before,
                            const std::string& after, std::string spare_folder) {
  while (!Exists(spare_folder) && spare_folder != "/") spare_folder = DirName(spare_folder);
  ASSIGN_OR_RETURN(const FileStat stat, Stat(path));
  const auto spare = [&](const char* which,
                         const std::string& bytes) -> absl::StatusOr<std::string> {
    std::string name =
        JoinPath(spare_folder, Cat(".", HashBytes(path).ToHex(), which, kTemporarySuffix));
    spares_.insert(name);
    RETURN_IF_ERROR(WriteFile(name, bytes));
    if (stat.exists()) RETURN_IF_ERROR(SetPermissions(name, stat.permissions));
    return name;
  };
  Step step{.to = path};
  ASSIGN_OR_RETURN(step.from, spare(".new", after));
  if (before) {
    ASSIGN_OR_RETURN(step.backup, spare(".old", *before));
    step.replaces = HashBytes(*before);
  }
  steps_.push_back(std::move(step));
  return absl::OkStatus();
}

absl::Status Renames::Run() {
  RETURN_IF_ERROR(SyncPaths(spares_));
  const std::string journal = JoinPath(project_, kJournal);
  absl::Status status;
  if (steps_.size() > 1) {
    spares_.insert(journal);
    RETURN_IF_ERROR(MakeIgnoredFolder(DirName(journal), project_));
    RETURN_IF_ERROR(WriteFile(journal, Cat(kJournalStart, Serialize(steps_))));
    RETURN_IF_ERROR(SyncPaths({journal, DirName(journal)}));
  }
  std::vector<std::string> made_folders;
  std::set<std::string> folders;
  size_t done = 0;
  for (; done < steps_.size(); ++done) {
    status = steps_[done].Do(made_folders);
    if (!status.ok()) break;
    folders.insert({DirName(steps_[done].from), DirName(steps_[done].to)});
  }
  std::erase_if(folders, [](const std::string& folder) { return !Exists(folder); });
  if (status.ok()) status = SyncPaths(folders);
  if (status.ok()) return status;

  std::vector<std::string> stuck;
  while (done > 0) {
    const Step& step = steps_[--done];
    if (step.Undo().ok()) continue;
    stuck.push_back(step.to);
    spares_.erase(step.backup);
  }
  for (; !made_folders.empty(); made_folders.pop_back()) RemoveEmptyFolder(made_folders.back());
  return {absl::IsAborted(status) ? status.code() : absl::StatusCode::kUnavailable,
          Cat(std::string(status.message()),
              stuck.empty() ? "; nothing was changed"
                            : Cat("; and ", SomeOf(stuck), " could not be put back"))};
}

void Renames::FinishInterrupted(const std::string& project) {
  const std::string journal = JoinPath(project, kJournal);
  const std::string bytes = ReadFile(journal).value_or("");
  if (!bytes.starts_with(kJournalStart)) return;
  // No step is done before the journal is whole.
  Renames renames(project);
  renames.spares_.insert(journal);
  std::vector<std::string> made_folders;
  for (const Step& step : Deserialize<std::vector<Step>>(bytes.substr(kJournalStart.size()))
                              .value_or(std::vector<Step>())) {
    if (!step.backup.empty()) renames.spares_.insert({step.from, step.backup});
    if (!Exists(step.from) || (step.backup.empty() && Exists(step.to))) continue;
    if (const absl::Status status = step.Do(made_folders); !status.ok())
      LogWarning(Cat("an interrupted edit could not be finished: ", std::string(status.message())));
  }
}

}  // namespace content
