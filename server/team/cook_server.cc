#include "server/team/cook_server.h"

#include <future>

#include "base/status.h"
#include "base/text.h"
#include "client/grpc_status.h"
#include "content/internal/v1/team.grpc.pb.h"
#include "server/team/chunks.h"
#include "server/team/watchdog.h"

namespace content {
namespace {

using namespace std::chrono_literals;

constexpr auto kHeartbeat = 1s;
constexpr auto kPatienceWithClients = 15s;
constexpr int kMostQuestions = 256;

absl::Status Gone() { return absl::CancelledError("the client has gone"); }

// Writes to a client, which hears from us each second for as long as there is work.
template <class Response>
class Reply {
 public:
  Reply(grpc::ServerContext& context, grpc::internal::WriterInterface<Response>& stream,
        const std::atomic<bool>& stop)
      : stream_(stream),
        watchdog_(kPatienceWithClients, stop, [&context] { context.TryCancel(); }) {}

  Watchdog& watchdog() { return watchdog_; }

  bool Write(const Response& message) {
    const std::lock_guard lock(mutex_);
    return watchdog_.Guarding([&] { return stream_.Write(message); });
  }

  auto Await(const auto& work) {
    auto done = std::async(std::launch::async, work);
    while (done.wait_for(kHeartbeat) == std::future_status::timeout) Write({});
    return done.get();
  }

  absl::Status Send(std::string_view blob, const Response& message) {
    return SendChunks<Response>(blob, message, [&](const Response& chunk) { return Write(chunk); })
               ? absl::OkStatus()
               : Gone();
  }

 private:
  grpc::internal::WriterInterface<Response>& stream_;
  std::mutex mutex_;
  Watchdog watchdog_;
};

using JobStream = grpc::ServerReaderWriter<api::RunJobResponse, api::RunJobRequest>;

class StreamOwner : public JobOwner {
 public:
  StreamOwner(JobStream& stream, Reply<api::RunJobResponse>& reply)
      : stream_(stream), reply_(reply) {}

  absl::StatusOr<api::RunJobRequest> Read(api::RunJobRequest::StepCase expected) {
    api::RunJobRequest request;
    const auto start = std::chrono::steady_clock::now();
    if (!reply_.watchdog().Guarding([&] { return stream_.Read(&request); })) return Gone();
    // A worker may be waiting for this, so a client must keep up a byte each microsecond.
    patience_ += 1us * request.chunk().data().size() - (std::chrono::steady_clock::now() - start);
    if (patience_ < 0s) return absl::DeadlineExceededError("the upload is too slow");
    if (request.step_case() != expected)
      return absl::InvalidArgumentError("the client answered out of turn");
    return request;
  }

  absl::StatusOr<InputState> Describe(const std::string& name) override {
    api::RunJobResponse question;
    question.set_need_input(name);
    reply_.Write(question);
    ASSIGN_OR_RETURN(const api::RunJobRequest answer, Read(api::RunJobRequest::kInput));
    return FromWire(answer.input());
  }

  absl::StatusOr<std::string> Upload(const Sha256Digest& name, uint64_t limit) override {
    api::RunJobResponse question;
    question.set_need_bytes(Serialize(name));
    reply_.Write(question);
    for (std::string blob; blob.size() <= limit;) {
      ASSIGN_OR_RETURN(const api::RunJobRequest answer, Read(api::RunJobRequest::kChunk));
      Count(Counter::kBytesReceived, answer.chunk().data().size());
      blob += answer.chunk().data();
      if (answer.chunk().remaining() == 0) return blob;
      if (answer.chunk().data().empty())
        return absl::InvalidArgumentError("the client sent an empty chunk");
    }
    return absl::ResourceExhaustedError("the upload is too large");
  }

 private:
  JobStream& stream_;
  Reply<api::RunJobResponse>& reply_;
  std::chrono::duration<double> patience_ = kPatienceWithClients;
};

absl::StatusOr<Sha256Digest> DigestIn(const std::string& bytes) {
  if (bytes.size() != sizeof(Sha256Digest))
    return absl::InvalidArgumentError("a SHA-256 has 32 bytes");
  return LoadAt<Sha256Digest>(bytes, 0);
}

class TeamService final : public api::TeamService::Service {
 public:
  TeamService(TeamCache& cache, RemoteCooker& cooker, const std::atomic<bool>& stop)
      : cache_(cache), cooker_(cooker), stop_(stop) {}

  grpc::Status LookUp(grpc::ServerContext* /*context*/, const api::LookUpRequest* request,
                      api::LookUpResponse* response) override {
    if (request->questions_size() > kMostQuestions)
      return ToWire(
          absl::OutOfRangeError(Cat("a batch has at most ", kMostQuestions, " look-ups")));
    const std::launch how = cache_.is_remote() ? std::launch::async : std::launch::deferred;
    constexpr size_t kAtOnce = 16;
    absl::Status status;
    std::vector<std::future<absl::Status>> answers;
    for (const api::LookUpRequest::Question& question : request->questions()) {
      if (answers.size() >= kAtOnce) answers[answers.size() - kAtOnce].wait();
      answers.push_back(std::async(how, [this, &question, answer = response->add_answers()] {
        return Answer(question, *answer);
      }));
    }
    for (auto& answer : answers) status.Update(answer.get());
    return ToWire(status);
  }

  grpc::Status Fetch(grpc::ServerContext* context, const api::FetchRequest* request,
                     grpc::ServerWriter<api::FetchResponse>* stream) override {
    return ToWire(Answer(*context, *request, *stream));
  }

  grpc::Status RunJob(grpc::ServerContext* context, JobStream* stream) override {
    return ToWire(Answer(*context, *stream));
  }

 private:
  absl::Status Answer(const api::LookUpRequest::Question& question,
                      api::LookUpResponse::Answer& answer) {
    ASSIGN_OR_RETURN(const Sha256Digest source, DigestIn(question.job().source_sha256()));
    if (question.inputs_size() != question.input_names_size())
      return absl::InvalidArgumentError("each input needs a name and an answer");
    // Its importer's version is in the key, so what another server cooked can be had here too.
    const Sha256Digest job = JobKey(Deserialize<Job>(question.job().job()).value_or(Job{}), source);
    InputStates inputs;
    for (int i = 0; i < question.inputs_size(); ++i)
      inputs[question.input_names(i)] = FromWire(question.inputs(i));
    ASSIGN_OR_RETURN(const bool found, cache_.HasResult(ResultKey(job, inputs)));
    if (found) answer.set_result_key(Serialize(ResultKey(job, inputs)));
    ASSIGN_OR_RETURN(const InputLists lists,
                     found || !inputs.empty() ? InputLists() : cache_.Candidates(job));
    for (const std::vector<std::string>& names : lists)
      answer.add_candidates()->mutable_names()->Add(names.begin(), names.end());
    if (lists.empty()) Count(found ? Counter::kLookUpHit : Counter::kLookUpMiss);
    return absl::OkStatus();
  }

  absl::Status Answer(grpc::ServerContext& context, const api::FetchRequest& request,
                      grpc::ServerWriter<api::FetchResponse>& stream) {
    ASSIGN_OR_RETURN(const Sha256Digest key, DigestIn(request.result_key()));
    Reply<api::FetchResponse> reply(context, stream, stop_);
    const auto get = [&] { return cache_.GetResult(key); };
    ASSIGN_OR_RETURN(const std::string blob, cache_.is_remote() ? reply.Await(get) : get());
    return reply.Send(blob, {});
  }

  absl::Status Answer(grpc::ServerContext& context, JobStream& stream) {
    Reply<api::RunJobResponse> reply(context, stream, stop_);
    StreamOwner owner(stream, reply);
    ASSIGN_OR_RETURN(const api::RunJobRequest first, owner.Read(api::RunJobRequest::kJob));
    ASSIGN_OR_RETURN(const Job job, AcceptJob(first.job().job()));
    ASSIGN_OR_RETURN(const Sha256Digest source, DigestIn(first.job().source_sha256()));
    ASSIGN_OR_RETURN(const RemoteCooker::Served served,
                     reply.Await([&] { return cooker_.Serve(job, source, owner); }));
    api::RunJobResponse message;
    message.set_cooked(served.cooked);
    return reply.Send(served.blob, message);
  }

  TeamCache& cache_;
  RemoteCooker& cooker_;
  const std::atomic<bool>& stop_;
};
}  // namespace

CookServer::CookServer(const CookServerOptions& options, std::unique_ptr<ObjectStore> store)
    : guard_(options.host.credentials.empty() ? DefaultCredentials("") : options.host.credentials),
      cache_(std::move(store)),
      cooker_(cache_, options.limits, options.worker_program, stop_) {}

absl::StatusOr<std::unique_ptr<CookServer>> CookServer::Start(const CookServerOptions& options,
                                                              std::unique_ptr<ObjectStore> store) {
  std::unique_ptr<CookServer> server(new CookServer(options, std::move(store)));
  ASSIGN_OR_RETURN(
      server->host_,
      GrpcHost::Start(
          options.host, server->guard_,
          {{std::make_shared<TeamService>(server->cache_, server->cooker_, server->stop_)},
           api::TeamService::service_full_name(),
           [&stop = server->stop_] { stop = true; }}));
  return server;
}

}  // namespace content
