#include "server/team/team_peer.h"

#include "base/status.h"
#include "base/text.h"
#include "client/grpc_status.h"
#include "content/internal/v1/team.grpc.pb.h"
#include "server/team/chunks.h"
#include "server/team/watchdog.h"

namespace content {
namespace {

// A server at work sends a message each second.
constexpr std::chrono::seconds kPatience(4);
// With a second more for each MiB of the source. The server goes on, so the team has the result
// later.
constexpr std::chrono::seconds kLongestWait(30);

constexpr uint64_t kMostReserved = 256 << 20;

absl::Status Silent() {
  return absl::DeadlineExceededError(Cat("it said nothing for ", kPatience.count(), " seconds"));
}

void ToWire(const TeamJob& job, api::TeamJob* message) {
  message->set_job(PortableJob(job.job));
  message->set_source_sha256(Serialize(job.source_digest));
}

// A streaming call that ends with a blob.
class Download {
 public:
  explicit Download(const TeamJob& job)
      : watchdog_(kPatience, job.stop, [this] { context_.TryCancel(); }) {
    context_.set_deadline(std::chrono::system_clock::now() + kLongestWait +
                          std::chrono::seconds(job.source_size() >> 20));
  }

  grpc::ClientContext* context() { return &context_; }
  bool Guarding(const std::function<bool()>& step) { return watchdog_.Guarding(step); }

  absl::Status Add(const api::Chunk& chunk) {
    Count(Counter::kBytesReceived, chunk.data().size());
    if (blob_.empty())
      blob_.reserve(chunk.data().size() + std::min(chunk.remaining(), kMostReserved));
    blob_ += chunk.data();
    return blob_.size() > kMostResultBytes ? absl::DataLossError("a result has no end")
                                           : absl::OkStatus();
  }

  // `status` is what went wrong at this end.
  absl::StatusOr<std::string> Finish(auto& stream, absl::Status status) {
    if (!status.ok()) context_.TryCancel();
    Guarding([&] { return status.Update(FromWire(stream.Finish())), true; });
    if (status.ok()) return std::move(blob_);
    if (absl::IsDeadlineExceeded(status)) return absl::DeadlineExceededError("it took too long");
    return watchdog_.timed_out() ? Silent() : status;
  }

 private:
  grpc::ClientContext context_;
  Watchdog watchdog_;
  std::string blob_;
};
}  // namespace

TeamJob::TeamJob(const Job& job, const Sha256Digest& digest, size_t size, ShowFile show_file,
                 const std::atomic<bool>& stop)
    : job(job),
      source_digest(digest),
      key(JobKey(job, source_digest)),
      stop(stop),
      source_size_(size),
      show_file_(std::move(show_file)) {}

absl::StatusOr<TeamJob> TeamJob::Describe(const Job& job, ShowFile show_file,
                                          const std::atomic<bool>& stop) {
  Sha256Digest digest{};
  size_t size = 0;
  RETURN_IF_ERROR(show_file(std::nullopt, [&](std::string_view source) {
    digest = Sha256(source);
    size = source.size();
  }));
  return TeamJob(job, digest, size, std::move(show_file), stop);
}

absl::StatusOr<InputState> TeamJob::StateOf(const std::string& name) {
  if (const auto known = states_.find(name); known != states_.end()) return known->second;
  InputState state;
  const absl::Status read = show_file_(name, [&](std::string_view bytes) {
    state = {InputState::Kind::kPresent, Sha256(bytes)};
  });
  if (read == OutsideSources(name)) {
    state.kind = InputState::Kind::kOutsideSources;
  } else if (!read.ok() && !absl::IsNotFound(read)) {
    return absl::AbortedError(read.message());
  }
  return states_[name] = state;
}

absl::Status TeamJob::ShowBytes(const Sha256Digest& digest,
                                const std::function<void(std::string_view)>& use) const {
  const auto input = std::find_if(states_.begin(), states_.end(), [&](const auto& entry) {
    return entry.second == InputState{InputState::Kind::kPresent, digest};
  });
  if (digest != source_digest && input == states_.end())
    return absl::DataLossError("it asked for bytes that it was not told of");
  const absl::Status read =
      show_file_(digest == source_digest ? std::nullopt : std::optional(input->first), use);
  return read.ok() ? read : absl::AbortedError(read.message());
}

absl::StatusOr<SharedResult> TeamJob::Accept(BlobReader& blob) {
  ASSIGN_OR_RETURN(SharedResult result, DecodeResult(blob));
  bool is_ours = result.job == key;
  for (const auto& [name, state] : result.inputs)
    is_ours &= states_.contains(name) && states_[name] == state;
  if (!is_ours) return absl::DataLossError("it sent the result of another job");
  return result;
}

absl::StatusOr<TeamPeer::Found> TeamPeer::LookUp(const TeamJob& job, const InputStates& inputs) {
  Question question{job, inputs};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&question);
  answered_.wait(lock, [&] { return question.answer || !asking_; });
  if (!question.answer) {
    asking_ = true;
    std::vector<Question*> batch = std::exchange(waiting_, {});
    lock.unlock();
    const absl::StatusOr<std::vector<Found>> answers = Ask(batch);
    lock.lock();
    // Those who came meanwhile need not wait to learn the same.
    while (!answers.ok() && !waiting_.empty()) {
      batch.push_back(waiting_.back());
      waiting_.pop_back();
    }
    for (size_t i = 0; i < batch.size(); ++i)
      batch[i]->answer = answers.ok() ? absl::StatusOr<Found>((*answers)[i]) : answers.status();
    asking_ = false;
    answered_.notify_all();
  }
  return question.answer.value_or(absl::StatusOr<Found>());
}

absl::StatusOr<std::vector<TeamPeer::Found>> TeamPeer::Ask(
    const std::vector<Question*>& batch) const {
  api::LookUpRequest request;
  for (const Question* question : batch) {
    api::LookUpRequest::Question* message = request.add_questions();
    ToWire(question->job, message->mutable_job());
    for (const auto& [name, state] : question->inputs) {
      message->add_input_names(name);
      ToWire(state, message->add_inputs());
    }
  }
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kPatience);
  api::LookUpResponse response;
  const absl::Status status =
      FromWire(api::TeamService::Stub(channel_.grpc).LookUp(&context, request, &response));
  RETURN_IF_ERROR(absl::IsDeadlineExceeded(status) ? Silent() : status);
  if (response.answers_size() != request.questions_size())
    return absl::DataLossError("it left questions unanswered");
  std::vector<Found> answers;
  for (const api::LookUpResponse::Answer& answer : response.answers()) {
    Found& found = answers.emplace_back(Found{answer.result_key()});
    for (const auto& list : answer.candidates()) found.candidates.push_back(FromWire(list.names()));
  }
  return answers;
}

absl::StatusOr<std::string> TeamPeer::Fetch(const TeamJob& job,
                                            const std::string& result_key) const {
  api::FetchRequest request;
  request.set_result_key(result_key);
  api::TeamService::Stub stub(channel_.grpc);
  Download download(job);
  std::unique_ptr<grpc::ClientReader<api::FetchResponse>> stream;
  download.Guarding([&] { return (stream = stub.Fetch(download.context(), request)) != nullptr; });
  absl::Status status;
  for (api::FetchResponse message;
       status.ok() && download.Guarding([&] { return stream->Read(&message); });)
    status = download.Add(message.chunk());
  return download.Finish(*stream, status);
}

absl::StatusOr<TeamPeer::Cooked> TeamPeer::Cook(TeamJob& job) const {
  api::TeamService::Stub stub(channel_.grpc);
  Download download(job);
  std::unique_ptr<grpc::ClientReaderWriter<api::RunJobRequest, api::RunJobResponse>> stream;
  download.Guarding([&] { return (stream = stub.RunJob(download.context())) != nullptr; });
  // A write that fails is followed by a read that does, and then by the reason.
  const std::function<bool(const api::RunJobRequest&)> write =
      [&](const api::RunJobRequest& request) {
        return download.Guarding([&] { return stream->Write(request); });
      };
  const auto answer = [&](const api::RunJobResponse& message) -> absl::Status {
    api::RunJobRequest request;
    if (message.has_need_input()) {
      ASSIGN_OR_RETURN(const InputState state, job.StateOf(message.need_input()));
      ToWire(state, request.mutable_input());
      write(request);
    } else if (message.has_need_bytes()) {
      RETURN_IF_ERROR(job.ShowBytes(
          Deserialize<Sha256Digest>(message.need_bytes()).value_or(Sha256Digest{}),
          [&](std::string_view bytes) { SendChunks(PackBlob(bytes), request, write); }));
    }
    return download.Add(message.chunk());
  };
  api::RunJobRequest first;
  ToWire(job, first.mutable_job());
  write(first);
  absl::Status status;
  Cooked cooked;
  for (api::RunJobResponse message;
       status.ok() && download.Guarding([&] { return stream->Read(&message); });) {
    status = answer(message);
    cooked.ran |= message.cooked();
  }
  ASSIGN_OR_RETURN(cooked.blob, download.Finish(*stream, status));
  return cooked;
}

}  // namespace content
