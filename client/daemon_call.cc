#include "client/daemon_call.h"

#include <algorithm>

#include "base/text.h"

namespace content {
namespace {

std::chrono::milliseconds TimeoutOf(const Client::Connection& connection) {
  const std::chrono::milliseconds longest = std::chrono::hours(24 * 365);
  const CallLimits* thread = CallLimits::OfThisThread();
  return std::min(
      {connection.options.timeout, longest, thread == nullptr ? longest : thread->timeout()});
}

}  // namespace

DaemonCall::DaemonCall(Client::Connection& connection)
    : connection_(connection),
      timeout_(TimeoutOf(connection)),
      of_client_(&connection.calls, [this] { Cancel(); }),
      of_thread_(CallLimits::OfThisThread(), [this] { Cancel(); }) {
  const CallLimits* thread = CallLimits::OfThisThread();
  if (thread != nullptr && thread->waits_for_connection()) context_.set_wait_for_ready(true);
}

DaemonCall::~DaemonCall() {
  if (queue_ == nullptr) return;
  queue_->Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_->Next(&tag, &ok);) {
  }
}

grpc::CompletionQueue* DaemonCall::queue() {
  if (queue_ == nullptr) queue_ = std::make_unique<grpc::CompletionQueue>();
  return queue_.get();
}

bool DaemonCall::Await(const std::function<bool()>& goes_on) {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->AsyncNext(&tag, &ok, std::chrono::system_clock::now() + timeout_) ==
         grpc::CompletionQueue::TIMEOUT) {
    if (goes_on && goes_on()) continue;
    timed_out_ = true;
    Cancel();
  }
  return ok;
}

absl::Status DaemonCall::Explain(const grpc::Status& status) const {
  // gRPC would name a project's socket by a descriptor's number.
  if (connection_.channel.project != nullptr && !timed_out_ &&
      status.error_message().starts_with("failed to connect"))
    return absl::UnavailableError(Cat("no contentd is listening on ", connection_.channel.name));
  if (!timed_out_ && status.error_code() != grpc::StatusCode::DEADLINE_EXCEEDED)
    return FromWire(status);
  return absl::DeadlineExceededError(
      Cat("the contentd at ", connection_.channel.name, " does not answer"));
}

absl::StatusOr<v1::PinResponse> DaemonCall::PinAfterCook(const v1::PinRequest& request) {
  v1::PinResponse response;
  grpc::Status status;
  const auto reader = connection_.stub->AsyncPin(&context_, request, queue());
  reader->Finish(&response, &status, this);
  timeout_ /= 2;
  Await([&] {
    DaemonCall probe(connection_);
    probe.timeout_ = timeout_;
    return probe.Unary(&Stub::Unpin, v1::UnpinRequest()).ok();
  });
  if (!status.ok()) return Explain(status);
  return response;
}

}  // namespace content
