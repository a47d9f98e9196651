// Calls to a daemon. Each has a deadline, and can be cancelled by its client and by its thread.

#ifndef CONTENT_CLIENT_DAEMON_CALL_H_
#define CONTENT_CLIENT_DAEMON_CALL_H_

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <functional>
#include <memory>

#include "client/daemon_container.h"
#include "client/wire.h"

namespace content {

class DaemonCall {
 public:
  using Stub = v1::ContentService::Stub;

  explicit DaemonCall(Client::Connection& connection);
  ~DaemonCall();

  template <class Request, class Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request) {
    context_.set_deadline(std::chrono::system_clock::now() + timeout_);
    Response response;
    const grpc::Status status = (*connection_.stub.*method)(&context_, request, &response);
    if (!status.ok()) return Explain(status);
    return response;
  }

  // For a pin that waits for a cook. It takes as long as that does, while the daemon answers
  // others.
  absl::StatusOr<v1::PinResponse> PinAfterCook(const v1::PinRequest& request);

  void Cancel() { context_.TryCancel(); }

 private:
  template <class Response>
  friend class DaemonStream;

  // Waits for the one operation that has begun, and gives whether it went well. Each time that the
  // timeout passes, the call ends unless `goes_on` says otherwise.
  bool Await(const std::function<bool()>& goes_on = nullptr);
  absl::Status Explain(const grpc::Status& status) const;
  grpc::CompletionQueue* queue();

  Client::Connection& connection_;
  std::chrono::milliseconds timeout_;
  bool timed_out_ = false;
  std::unique_ptr<grpc::CompletionQueue> queue_;
  grpc::ClientContext context_;
  const CallLimits::Running of_client_;
  const CallLimits::Running of_thread_;
};

// The timeout is for each message.
template <class Response>
class DaemonStream {
 public:
  template <class Method, class Request>
  DaemonStream(Client::Connection& connection, Method prepare, const Request& request)
      : call_(connection),
        reader_((*connection.stub.*prepare)(&call_.context_, request, call_.queue())) {
    reader_->StartCall(&call_);
  }

  ~DaemonStream() {
    if (has_ended_) return;
    call_.Cancel();
    Finish().IgnoreError();
  }

  // False at its end. With `for_ever`, only cancelling ends the wait.
  bool Read(Response& message, bool for_ever = false) {
    const std::function<bool()> goes_on = [for_ever] { return for_ever; };
    if (std::exchange(is_starting_, false) && !call_.Await()) return false;
    reader_->Read(&message, &call_);
    return call_.Await(goes_on);
  }

  absl::Status Finish() {
    if (std::exchange(is_starting_, false)) call_.Await();
    grpc::Status status;
    reader_->Finish(&status, &call_);
    call_.Await();
    has_ended_ = true;
    return status.ok() ? absl::OkStatus() : call_.Explain(status);
  }

  // From any thread.
  void Cancel() { call_.Cancel(); }

 private:
  DaemonCall call_;
  const std::unique_ptr<grpc::ClientAsyncReader<Response>> reader_;
  bool is_starting_ = true;
  bool has_ended_ = false;
};

}  // namespace content

#endif  // CONTENT_CLIENT_DAEMON_CALL_H_
