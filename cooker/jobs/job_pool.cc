#include "cooker/jobs/job_pool.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/metrics/metrics.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/jobs/command_job.h"

namespace content {
namespace {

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
  explicit InputReader(const JobRequest& request) : request_(request) {}

  // Nothing when the name leads out of the source folders.
  std::optional<std::string> Locate(const std::string& name) const {
    std::string path = NormalizePath(JoinPath(
        DirName(request_.path),
        absl::StrReplaceAll(
            name, {{std::string(kSourceStem), BaseName(WithoutExtension(request_.path))}})));
    if (request_.path.empty() || name.starts_with('/') || name.find('\0') != std::string::npos ||
        !request_.project->FolderOf(path))
      return std::nullopt;
    return path;
  }

  Hash128 HashOf(const std::string& name) const {
    const std::optional<std::string> path = Locate(name);
    if (!path) return kOutOfBounds;
    const absl::StatusOr<Hash128> hash = HashFile(request_.project->Absolute(*path));
    return hash.ok() || absl::IsNotFound(hash.status()) ? hash.value_or(Hash128{}) : Hash128{0, 2};
  }

  absl::StatusOr<std::optional<std::string>> Read(const std::string& name) {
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
  const JobRequest& request_;
  RecordedInputs inputs_;
};

// A small model imports in about the time of a round trip. A small image may hold a large texture.
bool IsWorthAsking(const Job& job, std::string_view source) {
  constexpr size_t kSmall = 16 << 10;
  return job.importer == kImageImporter || source.size() > kSmall ||
         source.find(".bin") != std::string_view::npos;
}

std::optional<JobResult> AskTeam(const JobRequest& request, std::string_view source,
                                 ResultStore& store, const std::atomic<bool>& stop,
                                 JobOutcome& outcome) {
  // A look-up may read files that the result turns out not to depend on.
  InputReader reader(request);
  std::optional<JobResult> saved;
  const auto keep = [&](const Team::Result& shared) -> absl::Status {
    RecordedInputs inputs;
    for (const std::string& name : shared.inputs) inputs[name] = reader.inputs().at(name);
    ASSIGN_OR_RETURN(saved, store.Save(outcome.job, inputs, shared));
    outcome.ran = shared.cooked;
    return absl::OkStatus();
  };
  outcome.from_team = request.team->Obtain(
      outcome.job, source, [&](const std::string& name) { return reader.Read(name); }, stop, keep);
  return saved;
}

absl::StatusOr<JobResult> FindOrRun(const JobRequest& request, ResultStore& store,
                                    JobRunner& runner, const std::atomic<bool>& stop,
                                    InputReader& reader, JobOutcome& outcome) {
  const auto find = [&] {
    return store.Find(outcome.job, [&](const std::string& name) { return reader.HashOf(name); });
  };
  if (auto cached = find()) return *std::move(cached);
  if (ImporterNamed(request.job.importer)->makes == Importer::Makes::kRaw) {
    outcome.ran = true;
    return store.SaveFile(outcome.job, {}, request.project->Absolute(request.path), {}, true);
  }
  std::string source;
  if (request.path.empty()) {
    std::optional<std::string> blob = store.ReadBlob(request.job.source);
    if (!blob) return absl::NotFoundError("an embedded image is missing from the store");
    source = *std::move(blob);
  } else {
    ASSIGN_OR_RETURN(source, ReadWithinLimit(*request.project, request.path));
    outcome.job.source = HashBytes(source);
    if (auto cached = outcome.job.source == request.job.source ? std::nullopt : find())
      return *std::move(cached);
  }
  if (request.team != nullptr && IsWorthAsking(outcome.job, source)) {
    if (auto shared = AskTeam(request, source, store, stop, outcome)) return *std::move(shared);
  }
  outcome.ran = true;
  JobLimits limits = request.project->config().limits;
  limits.threads = request.threads;
  ASSIGN_OR_RETURN(
      const ImportResult imported,
      runner.Run(
          outcome.job, source, [&](const std::string& name) { return reader.Read(name); }, limits));
  return store.Save(outcome.job, reader.inputs(), imported);
}

JobOutcome SeeThrough(const JobRequest& request, ResultStore& store, JobRunner& runner,
                      const std::atomic<bool>& stop) {
  JobOutcome outcome{.job = request.job};
  InputReader reader(request);
  const bool is_command = request.job.importer == kCommandImporter;
  absl::StatusOr<JobResult> result = is_command
                                         ? RunCommandJob(request, store, runner, outcome)
                                         : FindOrRun(request, store, runner, stop, reader, outcome);
  outcome.failure = absl::IsOutOfRange(result.status())
                        ? ContentError("limit-exceeded", std::string(result.status().message()))
                        : result.status();
  for (const auto& [name, hash] : result.ok() && !is_command ? result->inputs : reader.inputs()) {
    if (const auto path = reader.Locate(name)) outcome.files[*path] = hash;
  }
  if (!request.path.empty()) outcome.files[request.path] = outcome.job.source;
  if (result.ok()) outcome.result = *std::move(result);
  return outcome;
}

void Record(const JobOutcome& outcome) {
  if (!outcome.failure.ok()) return Count(Counter::kJobFailed);
  if (!outcome.ran)
    return Count(outcome.from_team ? Counter::kJobFromTeam : Counter::kJobFromStore);
  Count(outcome.from_team ? Counter::kJobRunByTeam : Counter::kJobRun);
  Observe(Timing::kJob, static_cast<double>(outcome.microseconds) / 1e6);
}

}  // namespace

JobPool::~JobPool() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void JobPool::SetWidth(size_t width) {
  if (width == 0) width = CoreCount();
  workers_.SetWidth(width);
  const std::lock_guard lock(mutex_);
  if (std::exchange(width_, width) != width) wake_.notify_all();
}

void JobPool::SetTeam(std::shared_ptr<Team> team) {
  const std::lock_guard lock(mutex_);
  team_ = std::move(team);
  wake_.notify_all();
}

size_t JobPool::CapacityLocked() const {
  constexpr size_t kForTeam = 12;
  return team_ == nullptr ? width_ : std::max(width_, kForTeam);
}

size_t JobPool::capacity() const {
  const std::lock_guard lock(mutex_);
  return CapacityLocked();
}

Ticket JobPool::Submit(JobRequest request) {
  const std::lock_guard lock(mutex_);
  queue_.emplace_back(++last_ticket_, std::move(request));
  if (threads_.size() < std::min(CapacityLocked(), queue_.size() + running_))
    threads_.emplace_back(&JobPool::Work, this, threads_.size());
  wake_.notify_all();
  return last_ticket_;
}

void JobPool::Prioritise(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(queue_.begin(), queue_.end(),
                                  [&](const auto& entry) { return entry.first == ticket; });
  if (found != queue_.end()) std::rotate(queue_.begin(), found, found + 1);
}

std::vector<std::pair<Ticket, JobOutcome>> JobPool::TakeFinished() {
  const std::lock_guard lock(mutex_);
  return std::exchange(finished_, {});
}

void JobPool::Work(size_t index) {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stop_ || (index < CapacityLocked() && !queue_.empty()); });
    if (stop_) return;
    auto [ticket, request] = std::move(queue_.front());
    request.threads = static_cast<uint32_t>(width_);
    request.team = team_;
    queue_.pop_front();
    ++running_;
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    JobOutcome outcome = SeeThrough(request, store_, workers_, stop_);
    outcome.microseconds =
        (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
    Record(outcome);
    lock.lock();
    --running_;
    finished_.emplace_back(ticket, std::move(outcome));
    lock.unlock();
    on_finished_();
    lock.lock();
  }
}

}  // namespace content
