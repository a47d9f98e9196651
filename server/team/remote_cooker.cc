#include "server/team/remote_cooker.h"

#include "base/archive.h"
#include "base/log.h"
#include "base/metrics/metrics.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/kinds/all_kinds.h"

namespace content {
namespace {

// Past this a workstation does better to cook by itself.
constexpr std::chrono::seconds kLongestQueue(20);
}  // namespace

absl::StatusOr<Job> AcceptJob(std::string_view portable) {
  const std::optional<Job> job = Deserialize<Job>(portable);
  if (!job) return absl::FailedPreconditionError("it is of another version of contentd");
  const Kind* importer = AllKinds().Named(job->importer);
  if (importer == nullptr || !importer->import)
    return absl::FailedPreconditionError("it runs only its own importers of models and images");
  if (importer->version != job->version)
    return absl::FailedPreconditionError(
        Cat("its ", importer->name, " importer is of another version: ", importer->version));
  if (Settings(AllKinds().settings(), job->settings).ForJob(importer->settings) != job->settings ||
      !AllKinds().settings().Check(job->settings).ok())
    return absl::FailedPreconditionError("it does not know the job's settings");
  if (job->extension.find_first_of(std::string_view("/\\\0", 3)) != std::string::npos)
    return absl::InvalidArgumentError("the job's extension is a path");
  return *job;
}

class RemoteCooker::Serving {
 public:
  Serving(RemoteCooker& cooker, const Job& job, const Sha256Digest& source, JobOwner& owner)
      : cooker_(cooker),
        cache_(cooker.cache_),
        job_(job),
        source_(source),
        key_(JobKey(job, source)),
        owner_(owner),
        allowance_(cooker.limits_.max_upload_mb << 20) {}

  absl::StatusOr<Served> FindOrCook() {
    ASSIGN_OR_RETURN(InputLists lists, cache_.Candidates(key_));
    lists.emplace_back();
    for (const std::vector<std::string>& names : lists) {
      InputStates inputs;
      for (const std::string& name : names) {
        ASSIGN_OR_RETURN(inputs[name], StateOf(name));
      }
      absl::StatusOr<std::string> blob = cache_.GetResult(ResultKey(key_, inputs));
      if (absl::IsNotFound(blob.status())) continue;
      RETURN_IF_ERROR(blob.status());
      Count(Counter::kJobFromStore);
      return Served{*std::move(blob)};
    }
    return Cook();
  }

 private:
  // The client is asked once, so it cannot give the key one answer and the importer another.
  absl::StatusOr<InputState> StateOf(const std::string& name) {
    if (const auto known = states_.find(name); known != states_.end()) return known->second;
    ASSIGN_OR_RETURN(const InputState state, owner_.Describe(name));
    return states_[name] = state;
  }

  absl::StatusOr<std::string> BytesOf(const Sha256Digest& name) {
    const uint64_t limit = charged_.contains(name) ? kMaxSourceSize : allowance_;
    absl::StatusOr<std::string> packed = cache_.GetUpload(name);
    const bool is_new = absl::IsNotFound(packed.status());
    if (is_new) packed = owner_.Upload(name, limit + limit / 128 + 1024);
    absl::StatusOr<BlobReader> blob = packed.ok() ? BlobReader::Open(*packed) : packed.status();
    if (absl::IsResourceExhausted(blob.status()) || (blob.ok() && blob->remaining() > limit)) {
      Count(Counter::kRefusal);
      return absl::OutOfRangeError(Cat("a source and its files are past its limit of ",
                                       cooker_.limits_.max_upload_mb,
                                       " MB; raise --max-upload-mb"));
    }
    RETURN_IF_ERROR(blob.status());
    ASSIGN_OR_RETURN(std::string bytes, blob->Read(blob->remaining()));
    if (Sha256(bytes) != name) return absl::DataLossError("an upload is not what its hash said");
    if (charged_.insert(name).second) allowance_ -= bytes.size();
    if (is_new) RETURN_IF_ERROR(cache_.PutUpload(name, *packed));
    return bytes;
  }

  absl::StatusOr<Served> Cook() {
    SharedResult result{key_};
    absl::Status fault;
    const auto read = [&](const std::string& name) -> absl::StatusOr<std::optional<std::string>> {
      ASSIGN_OR_RETURN(const InputState state, StateOf(name));
      result.inputs[name] = state;
      if (state.kind == InputState::Kind::kAbsent) return std::nullopt;
      if (state.kind == InputState::Kind::kOutsideSources) return OutsideSources(name);
      return BytesOf(state.digest);
    };
    auto start = std::chrono::steady_clock::now();
    absl::StatusOr<ImportResult> imported;
    // The worker comes first, so that only as many sources are in memory as there are workers.
    const absl::Status ran =
        cooker_.workers_.With(cooker_.ticket_, 0, WorkerPool::Length::kBySize,
                              [&](WorkerProcess& worker) -> absl::Status {
                                ASSIGN_OR_RETURN(const std::string source, BytesOf(source_));
                                start = std::chrono::steady_clock::now();
                                imported = worker.Import(
                                    job_, source,
                                    [&](const std::string& name) {
                                      auto answer = read(name);
                                      if (!IsContentError(answer.status()))
                                        fault.Update(answer.status());
                                      return answer;
                                    },
                                    cooker_.limits_.job);
                                return imported.status();
                              });
    if (ran != imported.status()) return ran;
    RETURN_IF_ERROR(fault);
    Count(imported.ok() ? Counter::kJobRun : Counter::kJobFailed);
    if (IsContentError(imported.status()))
      return absl::OutOfRangeError(
          Cat("an import failed there: ", ToDiagnostic(imported.status()).code));
    ASSIGN_OR_RETURN(result.imported, std::move(imported));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    Observe(Timing::kJob, time.count());
    Served served{PackBlob(EncodeResult(result)), true};
    RETURN_IF_ERROR(cache_.PutResult(key_, result.inputs, served.blob));
    LogInfo(Cat("cooked ", job_.importer, " job ", ToHex(key_).substr(0, 12), " in ",
                static_cast<int>(time.count() * 1000), " ms"));
    return served;
  }

  RemoteCooker& cooker_;
  TeamCache& cache_;
  const Job& job_;
  const Sha256Digest source_;
  const Sha256Digest key_;
  JobOwner& owner_;
  InputStates states_;
  uint64_t allowance_;
  std::set<Sha256Digest> charged_;
};

RemoteCooker::RemoteCooker(TeamCache& cache, const RemoteLimits& limits, std::string worker_program,
                           const std::atomic<bool>& stop)
    : cache_(cache),
      limits_(limits),
      workers_(std::move(worker_program), kLongestQueue),
      ticket_({}, stop) {
  workers_.budget().SetSize(limits.workers, limits.total_memory_mb);
}

absl::StatusOr<RemoteCooker::Served> RemoteCooker::Serve(const Job& job, const Sha256Digest& source,
                                                         JobOwner& owner) {
  const Sha256Digest key = JobKey(job, source);
  std::unique_lock lock(mutex_);
  if (accepted_ >= limits_.max_jobs) {
    Count(Counter::kRefusal);
    return absl::ResourceExhaustedError(Cat(
        "it is at its limit of ", Counted(limits_.max_jobs, "job"), " at once; raise --max-jobs"));
  }
  SetLevel(Level::kQueue, ++accepted_);
  absl::StatusOr<Served> served = absl::ResourceExhaustedError("an equal job is taking long");
  if (served_.wait_for(lock, kLongestQueue, [&] { return running_.insert(key).second; })) {
    lock.unlock();
    served = Serving(*this, job, source, owner).FindOrCook();
    lock.lock();
    running_.erase(key);
  }
  SetLevel(Level::kQueue, --accepted_);
  served_.notify_all();
  return served;
}

}  // namespace content
