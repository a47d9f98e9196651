#include "client/daemon_call.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "content/v1/content.pb.h"

namespace content {
namespace {

std::chrono::milliseconds TimeoutOf(const Client::Connection& connection) {
  const std::chrono::milliseconds longest = std::chrono::hours(24 * 365);
  const CallLimits* thread = CallLimits::OfThisThread();
  return std::min(
      {connection.options.timeout, longest, thread == nullptr ? longest : thread->timeout()});
}

}  // namespace

std::string ContentMethod(const char* name) { return Cat("/content.v1.ContentService/", name); }

DaemonCall::DaemonCall(Client::Connection& connection, const char* method)
    : connection_(connection),
      timeout_(TimeoutOf(connection)),
      call_(connection.transport->NewCall(ContentMethod(method))),
      of_client_(&connection.calls, [this] { Cancel(); }),
      of_thread_(CallLimits::OfThisThread(), [this] { Cancel(); }) {}

void DaemonCall::Send(const WireMessage& request) {
  const CallLimits* thread = CallLimits::OfThisThread();
  const absl::Status sent =
      call_->Send(request, timeout_, thread != nullptr && thread->waits_for_connection());
  if (!sent.ok()) end_ = sent;
}

bool DaemonCall::ReadWhile(WireMessage& message, const std::function<bool()>& goes_on) {
  if (end_) return false;
  const absl::StatusOr<bool> came = call_->Receive(message, timeout_, goes_on);
  if (!came.value_or(false)) end_ = came.status();
  return !end_;
}

bool DaemonCall::Read(WireMessage& message, bool for_ever) {
  return ReadWhile(message, [for_ever] { return for_ever; });
}

absl::Status DaemonCall::Finish() const {
  CHECK(end_.has_value());
  return absl::IsDeadlineExceeded(*end_)
             ? absl::DeadlineExceededError(
                   Cat("the contentd at ", connection_.transport->name(), " does not answer"))
             : *end_;
}

absl::Status DaemonCall::ReadOnly(WireMessage& answer, const std::function<bool()>& goes_on) {
  const bool came = ReadWhile(answer, goes_on);
  for (const std::unique_ptr<WireMessage> more(answer.New()); Read(*more);) {
  }
  RETURN_IF_ERROR(Finish());
  return came ? absl::OkStatus()
              : absl::InternalError(Cat(connection_.transport->name(), " gave no answer"));
}

absl::Status DaemonCall::Ask(const WireMessage& request, WireMessage& answer) {
  Send(request);
  return ReadOnly(answer, nullptr);
}

absl::Status DaemonCall::AskAndWait(const WireMessage& request, WireMessage& answer) {
  Send(request);
  timeout_ /= 2;
  return ReadOnly(answer, [&] {
    DaemonCall probe(connection_, "Unpin");
    probe.timeout_ = timeout_;
    v1::UnpinResponse ignored;
    return probe.Ask(v1::UnpinRequest(), ignored).ok();
  });
}

}  // namespace content
