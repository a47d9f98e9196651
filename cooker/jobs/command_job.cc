#include "cooker/jobs/command_job.h"

#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/command_files.h"
#include "cooker/jobs/command_output.h"
#include "cooker/project/listings.h"

namespace content {
namespace {

constexpr size_t kMostDiagnostics = 100;
constexpr size_t kMostLinesShown = 8;

bool IsFile(const std::string& path) {
  return Stat(path).value_or(FileStat{}).kind == FileKind::kRegular;
}

// One run of the command, in a scratch folder that goes with this.
class CommandAttempt {
 public:
  explicit CommandAttempt(const JobRequest& request)
      : project_(*request.project),
        settings_(project_.kinds().settings(), request.job.settings),
        arguments_(settings_.List(kCommandSetting)),
        extension_(Join(settings_.List(kExtensionSetting), "")),
        keeps_files_(settings_.Flag(kKeepsFilesSetting)),
        source_(request.path),
        request_(request) {
    static std::atomic<uint64_t> count = 0;
    folder_ = Cat(project_.scratch_folder(), "/", count++);
  }
  CommandAttempt(const CommandAttempt&) = delete;
  ~CommandAttempt() { RemoveTree(folder_).IgnoreError(); }

  absl::Status Run(WorkerProcess& worker, const ResultStore& store) {
    RETURN_IF_ERROR(Prepare(store));
    started_ = FileClockNow();
    CommandRun run{{}, folder_, project_.config().limits, Environment()};
    read_ = {arguments_[0]};
    if (!source_.empty()) read_.insert(source_);
    for (const std::string& argument : arguments_) {
      run.arguments.push_back(absl::StrReplaceAll(argument, {{"{input}", input()},
                                                             {"{output_dir}", output_folder()},
                                                             {"{settings}", settings_file()},
                                                             {"{output}", output()},
                                                             {"{depfile}", depfile()},
                                                             {"{project}", project_.root()}}));
      // Such as the script that an interpreter is given.
      if (argument.starts_with("{project}/")) NoteRead(run.arguments.back());
    }
    run.arguments[0] = project_.Absolute(arguments_[0]);
    ASSIGN_OR_RETURN(const CommandEnd end, worker.RunCommand(run));
    const auto exists = [&](const std::string& path) { return Exists(JoinPath(folder_, path)); };
    const absl::StatusOr<std::string> listed = ReadFile(depfile());
    if (!listed.ok() && !absl::IsNotFound(listed.status())) return listed.status();
    for (const std::string& path : ParseDepfile(listed.value_or(""), exists)) {
      NoteListed(path);
      // A compiler that cannot find an include lists only its source.
      left_depfile_ |= path != input();
    }
    Judge(end);
    if (keeps_files_ && !HasErrors(diagnostics_)) {
      absl::StatusOr<std::vector<std::string>> files = ListCommandFiles(output_folder());
      if (!files.ok()) diagnostics_.push_back(ToDiagnostic(files.status()));
      files_ = std::move(files).value_or(std::vector<std::string>());
    }
    for (const std::string& path : read_) {
      if (IsLfsPointerFile(project_.Absolute(path)))
        diagnostics_.push_back(
            ToDiagnostic(LfsPointerError(Cat(path, ", which the command reads,"))));
    }
    return absl::OkStatus();
  }

  // Sets the hash of all that it read. False if any of that may have changed while it ran.
  bool HashInputs(RecordedInputs& inputs) const {
    bool steady = true;
    for (const std::string& path : read_) {
      inputs[path] = HashInput(project_, path);
      steady &= Stat(project_.Absolute(path)).value_or(FileStat{}).ctime_ns < started_;
    }
    return steady;
  }

  absl::StatusOr<JobResult> Save(JobOutcome& outcome, ResultStore& store,
                                 ResultStore::Hold& hold) const {
    if (HasErrors(diagnostics_))
      return JobResult{.findings = std::vector<std::string>(left_depfile_ ? 1 : 0, kDepfileFinding),
                       .diagnostics = diagnostics_};
    return keeps_files_ ? store.SaveFiles(outcome.job, outcome.files, output_folder(), files_,
                                          diagnostics_, hold)
                        : store.SaveFile(outcome.job, outcome.files, output(), diagnostics_, hold);
  }

 private:
  std::string input() const {
    return request_.output ? Cat(folder_, "/input/", BaseName(request_.output->name))
                           : project_.Absolute(source_);
  }
  // It is alone in its folder, so that a name which leads out of it shows.
  std::string output_folder() const { return keeps_files_ ? folder_ + "/made/files" : folder_; }
  std::string output() const { return Cat(output_folder(), "/output", extension_); }
  std::string depfile() const { return folder_ + "/inputs.d"; }
  std::string settings_file() const { return folder_ + "/settings.json"; }

  absl::Status Prepare(const ResultStore& store) const {
    RETURN_IF_ERROR(MakeFolders(output_folder(), project_.content_folder()));
    for (const std::string& text : settings_.List(kSettingsFileSetting))
      RETURN_IF_ERROR(WriteFile(settings_file(), text));
    if (!request_.output) return absl::OkStatus();
    const std::optional<std::string> bytes = store.ReadBlob(request_.job.source);
    RETURN_IF_ERROR(bytes ? MakeFolders(DirName(input())) : LostBlob());
    return WriteFile(input(), bytes.value_or(""));
  }

  std::optional<std::vector<std::string>> Environment() const {
    if (!settings_.Flag(kCleanEnvironmentSetting)) return std::nullopt;
    std::vector<std::string> variables = {"LANG=C.UTF-8"};
    for (const char* name : {"HOME", "PATH", "TMPDIR"}) {
      if (const std::string value = EnvironmentVariable(name); !value.empty())
        variables.push_back(Cat(name, "=", value));
    }
    const std::vector<std::string>& listed = settings_.List(kEnvironmentSetting);
    variables.insert(variables.end(), listed.begin(), listed.end());
    return variables;
  }

  // Gives the path as the scanner knows it, or "" for what is no input.
  std::string NoteRead(const std::string& written) {
    const FileStat stat = Stat(JoinPath(folder_, written)).value_or(FileStat{});
    std::string path = stat.exists() && stat.kind != FileKind::kRegular ? "" : Locate(written);
    if (!path.empty()) read_.insert(path);
    return path;
  }

  // What is absent may yet become a file or a folder.
  void NoteListed(const std::string& written) {
    const FileKind kind = Stat(JoinPath(folder_, written)).value_or(FileStat{}).kind;
    NoteRead(written);
    if (kind == FileKind::kFolder || kind == FileKind::kAbsent) NoteFolder(Locate(written), true);
  }

  // Among the sources, a folder stands for all below it. Elsewhere it may be /usr, or hold
  // content/.
  void NoteFolder(const std::string& path, bool is_named) {
    if (path.empty() ||
        (!is_named && Stat(project_.Absolute(path)).value_or(FileStat{}).is_symlink))
      return;
    read_.insert(ListingPath(path));
    if (!project_.FolderOf(path)) return;
    for (const FolderEntry& entry : ListInputs(project_, path)) {
      const std::string below = JoinPath(path, entry.name);
      if (entry.stat.kind == FileKind::kRegular) read_.insert(below);
      if (entry.stat.kind == FileKind::kFolder) NoteFolder(below, false);
    }
  }

  std::string Locate(const std::string& written) const {
    const std::string whole = JoinPath(folder_, written);
    std::string path = NormalizePath(whole);
    const FileStat stat = Stat(whole).value_or(FileStat{});
    // By way of a symbolic link, `..` does not lead where it seems to.
    if (stat.exists() && !stat.IsSameFile(Stat(path).value_or(FileStat{})))
      path = RealPath(whole).value_or(path);
    if (IsWithin(path, folder_) || IsWithin(path, "/proc") || IsWithin(path, "/sys")) return "";
    for (const SourceFolder& source : project_.config().sources) {
      const std::string place = NormalizePath(project_.Absolute(source.path));
      if (IsWithin(path, place)) return source.path + path.substr(place.size());
    }
    if (path == project_.root()) return ".";
    return IsWithin(path, project_.root()) ? RelativePath(path, project_.root()) : path;
  }

  // No message may depend on where the project or the scratch folder is.
  std::string Portable(const std::string& text) const {
    return absl::StrReplaceAll(
        text, {{output_folder() + "/", ""}, {folder_ + "/", ""}, {project_.root() + "/", ""}});
  }

  void Judge(const CommandEnd& end) {
    const bool exited_well = end.wait_status == 0;
    CommandMessages messages =
        ParseMessages(end.output, exited_well ? Severity::kWarning : Severity::kError);
    bool blames_source = false;
    for (Diagnostic& diagnostic : messages.located) {
      if (diagnostics_.size() == kMostDiagnostics) break;
      const std::string file = diagnostic.source == BaseName(source_)
                                   ? project_.Absolute(source_)
                                   : JoinPath(folder_, diagnostic.source);
      const std::string path = IsFile(file) ? NoteRead(file) : "";
      if (path.empty()) {
        messages.other_lines.push_back(
            Cat(diagnostic.source, ":", diagnostic.line, ": ", diagnostic.message));
        continue;
      }
      if (exited_well) diagnostic.severity = std::min(diagnostic.severity, Severity::kWarning);
      blames_source |= path == source_ && diagnostic.severity == Severity::kError;
      diagnostics_.push_back({diagnostic.severity, diagnostic.code, path,
                              Portable(diagnostic.message), diagnostic.line, diagnostic.column});
    }
    std::vector<std::string>& lines = messages.other_lines;
    lines.erase(lines.begin(),
                lines.end() - std::min<ptrdiff_t>(std::ssize(lines), kMostLinesShown));
    const std::string said = lines.empty() ? "" : ": " + Portable(Join(lines, " | "));
    const std::string program = BaseName(arguments_[0]);
    if (!exited_well && !blames_source) {
      const std::string how = WIFSIGNALED(end.wait_status)
                                  ? Cat(" was ended by signal ", WTERMSIG(end.wait_status))
                                  : Cat(" exited with code ", WEXITSTATUS(end.wait_status));
      diagnostics_.push_back({Severity::kError, "command-failed", source_, program + how + said});
    } else if (exited_well && CommandHas(settings_.values(), "{output}") && !IsFile(output())) {
      diagnostics_.push_back({Severity::kError, "command-failed", source_,
                              program + " wrote no file at {output}" + said});
    } else if (exited_well && !said.empty() && !settings_.Flag(kQuietSetting)) {
      diagnostics_.push_back(
          {Severity::kNote, "command-message", source_, program + " said" + said});
    }
  }

  const Project& project_;
  const Settings settings_;
  const std::vector<std::string>& arguments_;
  const std::string extension_;
  const bool keeps_files_;
  const std::string& source_;  // Empty if it is another command's output.
  const JobRequest& request_;
  std::string folder_;
  int64_t started_ = 0;
  std::set<std::string> read_;
  bool left_depfile_ = false;
  std::vector<std::string> files_;
  Diagnostics diagnostics_;
};

}  // namespace

bool IsLfsPointerFile(const std::string& path) {
  const FileStat stat = Stat(path).value_or(FileStat{});
  return stat.size < kLfsPointerLimit && IsLfsPointer(ReadFile(path).value_or(""));
}

absl::StatusOr<JobResult> RunCommandJob(const JobRequest& request, ResultStore& store,
                                        ResultStore::Hold& hold, WorkerPool& workers,
                                        JobOutcome& outcome) {
  const auto hash_of = [&](const std::string& path) { return HashInput(*request.project, path); };
  if (std::optional<JobResult> cached = store.Find(request.job, hash_of, hold)) {
    outcome.files = cached->inputs;
    return *std::move(cached);
  }
  outcome.ran = true;
  // Inputs are known only afterwards. One with a fresh stamp is trusted once two runs agree on it.
  constexpr int kMostRuns = 4;
  const uint64_t size = Stat(request.project->Absolute(request.path)).value_or(FileStat{}).size;
  for (int runs = 0; runs < kMostRuns; ++runs) {
    std::optional<CommandAttempt> last;
    RETURN_IF_ERROR(workers.With(
        *request.ticket, size, WorkerPool::Length::kBySize,
        [&](WorkerProcess& worker) { return last.emplace(request).Run(worker, store); }));
    const CommandAttempt& attempt = *last;
    const RecordedInputs before = std::exchange(outcome.files, {});
    if (!attempt.HashInputs(outcome.files) && outcome.files != before) continue;
    if (!request.path.empty()) outcome.job.source = outcome.files[request.path];
    return attempt.Save(outcome, store, hold);
  }
  return absl::AbortedError("the files that the command reads keep changing");
}

}  // namespace content
