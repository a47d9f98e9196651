// Calls to a daemon. Each has a deadline, and can be cancelled by its client and by its thread.

#ifndef CONTENT_CLIENT_DAEMON_CALL_H_
#define CONTENT_CLIENT_DAEMON_CALL_H_

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/connection.h"

namespace content {

// The whole name of one of ContentService's methods.
std::string ContentMethod(const char* name);

// The timeout is for each message.
class DaemonCall {
 public:
  DaemonCall(Client::Connection& connection, const char* method);

  // It comes first, and once. Its failure is that of Finish.
  void Send(const WireMessage& request);
  // False at the end. With `for_ever`, only cancelling ends the wait.
  bool Read(WireMessage& message, bool for_ever = false);
  // Once Read has given false.
  absl::Status Finish() const;

  // All three, for a call that has one answer.
  absl::Status Ask(const WireMessage& request, WireMessage& answer);
  // The same for one that waits for a cook. It takes as long as that does, while the daemon answers
  // others.
  absl::Status AskAndWait(const WireMessage& request, WireMessage& answer);

  // From any thread.
  void Cancel() { call_->Cancel(); }

 private:
  bool ReadWhile(WireMessage& message, const std::function<bool()>& goes_on);
  absl::Status ReadOnly(WireMessage& answer, const std::function<bool()>& goes_on);

  Client::Connection& connection_;
  std::chrono::milliseconds timeout_;
  std::optional<absl::Status> end_;
  const std::unique_ptr<TransportCall> call_;
  const CallLimits::Running of_client_;
  const CallLimits::Running of_thread_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_DAEMON_CALL_H_
