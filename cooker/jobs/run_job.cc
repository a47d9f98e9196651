#include "cooker/jobs/run_job.h"

#include <chrono>
#include <numeric>

#include "absl/strings/str_replace.h"
#include "base/metrics/metrics.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/command_job.h"

namespace content {
namespace {

using Clock = std::chrono::steady_clock;

// Recorded for an input outside the source folders, so that the refusal is cached like any answer.
constexpr Hash128 kOutOfBounds{0, 1};

absl::StatusOr<std::string> ReadWithinLimit(const Project& project, const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(project.Absolute(path), File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, file.Stat());
  if (stat.size > kMaxSourceSize)
    return absl::OutOfRangeError(Cat(path, " is past the limit of 2 GiB; split it"));
  return file.ReadAll();
}

// Answers an importer's questions about other files, and records each answer.
class InputReader {
 public:
  InputReader(const JobRequest& request, const ResultStore& store)
      : request_(request),
        store_(store),
        place_(request.output ? request.output->Place() : request.path) {}

  // Nothing when the name leads out of the source folders, or to another output of its command.
  std::optional<std::string> Locate(const std::string& name) const {
    std::string path = NormalizePath(JoinPath(DirName(place_), WithStemOf(place_, name)));
    if ((place_.empty() && !has_no_source_) || name.starts_with('/') ||
        name.find('\0') != std::string::npos || !request_.project->FolderOf(path) || Sibling(name))
      return std::nullopt;
    return path;
  }

  Hash128 HashOf(const std::string& name) const {
    const std::optional<std::string> path = Locate(name);
    if (!path) return Sibling(name).value_or(kOutOfBounds);
    const absl::StatusOr<Hash128> hash = HashFile(request_.project->Absolute(*path));
    return hash.ok() || absl::IsNotFound(hash.status()) ? hash.value_or(Hash128{}) : Hash128{0, 2};
  }

  absl::StatusOr<std::optional<std::string>> Read(const std::string& name) {
    if (const std::optional<Hash128> blob = Sibling(name)) {
      std::optional<std::string> bytes = store_.ReadBlob(inputs_[name] = *blob);
      if (!bytes) return LostBlob();
      return bytes;
    }
    const std::optional<std::string> path = Locate(name);
    if (!path) {
      inputs_[name] = kOutOfBounds;
      return OutsideSources(name);
    }
    absl::StatusOr<std::string> bytes = ReadWithinLimit(*request_.project, *path);
    const Hash128 hash = bytes.ok() ? HashBytes(*bytes) : Hash128{};
    if (inputs_.emplace(name, hash).first->second != hash)
      return absl::AbortedError(Cat(*path, " changed during the import"));
    if (absl::IsNotFound(bytes.status())) return std::nullopt;
    RETURN_IF_ERROR(bytes.status());
    return *std::move(bytes);
  }

  const RecordedInputs& inputs() const { return inputs_; }

 private:
  static std::string WithStemOf(const std::string& path, const std::string& name) {
    return absl::StrReplaceAll(name,
                               {{std::string(kSourceStem), BaseName(WithoutExtension(path))}});
  }

  std::optional<Hash128> Sibling(const std::string& name) const {
    if (has_no_source_) return BlobOfInput(name);
    const std::optional<OutputFile>& own = request_.output;
    const auto other = own ? own->Sibling(WithStemOf(own->name, name)) : std::nullopt;
    return own && other ? std::optional(own->all->files.at(*other)) : std::nullopt;
  }

  const JobRequest& request_;
  const ResultStore& store_;
  const std::string place_;
  const bool has_no_source_ = place_.empty() && request_.job.source == NoSource();
  RecordedInputs inputs_;
};

EarlierResult EarlierAmong(const ResultStore& store, const std::vector<Hash128>& ids) {
  const auto best = std::make_shared<JobResult>();
  const auto find_like = [&store, &ids, best](std::string_view wanted) {
    std::pair<size_t, std::string> most;
    for (const Hash128& id : ids) {
      const JobResult result = store.Read(id).value_or(JobResult{});
      for (const std::string& finding : result.findings) {
        if (finding.size() != wanted.size() || result.payloads.empty()) continue;
        const size_t common = std::inner_product(finding.begin(), finding.end(), wanted.begin(),
                                                 size_t{0}, std::plus(), std::equal_to());
        if (common <= most.first) continue;
        most = {common, finding};
        *best = result;
      }
    }
    return most.second;
  };
  const auto read_payload = [&store, best] {
    std::string bytes;
    if (best->payloads.empty()) return bytes;
    bytes.reserve(best->payloads[0].row.size);
    const absl::Status read =
        store.StreamPayload(best->id, best->payloads[0], [&](std::string_view chunk) {
          bytes += chunk;
          return absl::OkStatus();
        });
    if (!read.ok()) bytes.clear();
    return bytes;
  };
  return {find_like, read_payload};
}

class JobRun {
 public:
  JobRun(const JobRequest& request, ResultStore& store, WorkerPool& workers)
      : request_(request),
        store_(store),
        workers_(workers),
        hold_(std::make_shared<ResultStore::Hold>(store)),
        outcome_{.job = request.job, .hold = hold_} {}

  JobOutcome Finish() && {
    const Kind::Method method = request_.project->kinds().Named(request_.job.importer)->method;
    absl::StatusOr<JobResult> result = Result(method);
    outcome_.failure = absl::IsOutOfRange(result.status())
                           ? ContentError("limit-exceeded", std::string(result.status().message()))
                           : result.status();
    if (result.ok() && method != Kind::Method::kCommand) read_ = result->inputs;
    for (const auto& [name, hash] : read_) {
      if (const auto path = InputReader(request_, store_).Locate(name))
        outcome_.files[*path] = hash;
    }
    if (!request_.path.empty()) outcome_.files[request_.path] = outcome_.job.source;
    if (result.ok()) outcome_.result = *std::move(result);
    outcome_.microseconds = (Clock::now() - started_) / std::chrono::microseconds(1);
    return std::move(outcome_);
  }

 private:
  absl::StatusOr<JobResult> Result(Kind::Method method) {
    // An importer sees that for itself.
    if (method != Kind::Method::kImport && !request_.path.empty() &&
        IsLfsPointerFile(request_.project->Absolute(request_.path)))
      return JobResult{.diagnostics = {ToDiagnostic(LfsPointerError("the file"))}};
    return method == Kind::Method::kCommand
               ? RunCommandJob(request_, store_, *hold_, workers_, outcome_)
               : FindOrRun(method);
  }

  absl::StatusOr<JobResult> FindOrRun(Kind::Method method) {
    if (auto cached = FindInStore()) return *std::move(cached);
    if (method == Kind::Method::kCopy) {
      outcome_.ran = true;
      const bool is_blob = request_.path.empty();
      absl::StatusOr<JobResult> saved = store_.SaveFile(
          outcome_.job, {},
          is_blob ? store_.PathOf(request_.job.source) : request_.project->Absolute(request_.path),
          {}, *hold_, true);
      return is_blob && outcome_.job.source != request_.job.source ? LostBlob() : saved;
    }
    if (auto shared = request_.team == nullptr ? std::nullopt : AskTeam())
      return *std::move(shared);
    return Import();
  }

  std::optional<JobResult> FindInStore() {
    const InputReader reader(request_, store_);
    return store_.Find(
        outcome_.job, [&](const std::string& name) { return reader.HashOf(name); }, *hold_);
  }

  uint64_t SizeOf(const std::string& path) const {
    // What it will read is not known, and is seldom little.
    constexpr uint64_t kUsualInputs = 4 << 20;
    if (path.empty() && request_.job.source == NoSource()) return kUsualInputs;
    return path.empty() ? store_.SizeOfBlob(request_.job.source)
                        : Stat(request_.project->Absolute(path)).value_or(FileStat{}).size;
  }

  absl::StatusOr<std::string> ReadSource() {
    if (request_.path.empty()) {
      if (request_.job.source == NoSource()) return "";
      std::optional<std::string> blob = store_.ReadBlob(request_.job.source);
      if (!blob) return LostBlob();
      return *std::move(blob);
    }
    ASSIGN_OR_RETURN(std::string source, ReadWithinLimit(*request_.project, request_.path));
    outcome_.job.source = HashBytes(source);
    return source;
  }

  // Nothing for a file that is too small to count.
  absl::StatusOr<std::unique_ptr<JobBudget::Share>> RoomToShow(uint64_t size) {
    constexpr uint64_t kTooSmallToCount = 1 << 20;
    if (size <= kTooSmallToCount) return nullptr;
    // An upload has a compressed copy too.
    return workers_.budget().Acquire(*request_.ticket, {.bytes = 2 * size, .only_memory = true});
  }

  std::optional<JobResult> AskTeam() {
    // A look-up may read files that the result turns out not to depend on.
    InputReader reader(request_, store_);
    std::optional<Hash128> shown;
    const auto show = [&](const std::optional<std::string>& input,
                          const std::function<void(std::string_view)>& use) -> absl::Status {
      const std::optional<std::string> path = input ? reader.Locate(*input) : request_.path;
      ASSIGN_OR_RETURN(const auto room, RoomToShow(path ? SizeOf(*path) : 0));
      std::optional<std::string> bytes;
      if (input) {
        ASSIGN_OR_RETURN(bytes, reader.Read(*input));
      } else {
        ASSIGN_OR_RETURN(bytes, ReadSource());
        if (!shown) shown = outcome_.job.source;
        if (shown != outcome_.job.source) return absl::AbortedError("the source changed meanwhile");
      }
      if (!bytes) return absl::NotFoundError("");
      use(*bytes);
      return absl::OkStatus();
    };
    std::optional<JobResult> saved;
    const auto keep = [&](const Team::Result& shared) -> absl::Status {
      RecordedInputs inputs;
      for (const std::string& name : shared.inputs) inputs[name] = reader.inputs().at(name);
      ASSIGN_OR_RETURN(
          saved, store_.Save(outcome_.job, inputs, shared.imported, *hold_, shared.read_payload));
      outcome_.ran = shared.cooked;
      return absl::OkStatus();
    };
    outcome_.from_team = request_.team->Obtain(request_.job, show, request_.ticket->stop(), keep);
    return saved;
  }

  absl::StatusOr<JobResult> Import() {
    std::optional<JobResult> cached;
    ImportResult imported;
    const auto import = [&](WorkerProcess& worker) -> absl::Status {
      ASSIGN_OR_RETURN(const std::string source, ReadSource());
      if (outcome_.job.source != request_.job.source && (cached = FindInStore()))
        return absl::OkStatus();
      outcome_.ran = true;
      started_ = Clock::now();
      InputReader reader(request_, store_);
      absl::StatusOr<ImportResult> result = worker.Import(
          outcome_.job, source, [&](const std::string& name) { return reader.Read(name); },
          request_.project->config().limits, EarlierAmong(store_, request_.earlier));
      read_ = reader.inputs();
      ASSIGN_OR_RETURN(imported, std::move(result));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(workers_.With(*request_.ticket, SizeOf(request_.path),
                                  WorkerPool::Length::kBySize, import));
    if (cached) return *std::move(cached);
    return store_.Save(outcome_.job, read_, imported, *hold_);
  }

  const JobRequest& request_;
  ResultStore& store_;
  WorkerPool& workers_;
  std::shared_ptr<ResultStore::Hold> hold_;
  JobOutcome outcome_;
  RecordedInputs read_;                       // By the importer's names for them.
  Clock::time_point started_ = Clock::now();  // Again when a worker is had.
};

void Record(const JobOutcome& outcome) {
  if (!outcome.failure.ok()) return Count(Counter::kJobFailed);
  if (!outcome.ran)
    return Count(outcome.from_team ? Counter::kJobFromTeam : Counter::kJobFromStore);
  Count(outcome.from_team ? Counter::kJobRunByTeam : Counter::kJobRun);
  Observe(Timing::kJob, static_cast<double>(outcome.microseconds) / 1e6);
}

}  // namespace

JobOutcome RunJob(const JobRequest& request, ResultStore& store, WorkerPool& workers) {
  JobOutcome outcome = JobRun(request, store, workers).Finish();
  Record(outcome);
  return outcome;
}

}  // namespace content
