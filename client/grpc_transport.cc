// A Client's calls through gRPC.

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include "base/status.h"
#include "base/text.h"
#include "client/channel.h"
#include "client/connection.h"
#include "client/grpc_status.h"

namespace content {
namespace {

using GenericStub = grpc::TemplatedGenericStub<WireMessage, WireMessage>;

// Every call is made as a stream, which is the same on the wire.
class GrpcCall final : public TransportCall {
 public:
  GrpcCall(const Channel& channel, std::string method)
      : channel_(channel), method_(std::move(method)) {}

  ~GrpcCall() override {
    if (stream_ != nullptr) {
      Cancel();
      Finish().IgnoreError();
    }
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) {
    }
  }

  absl::Status Send(const WireMessage& request, std::chrono::milliseconds timeout,
                    bool waits_for_connection) override {
    context_.set_wait_for_ready(waits_for_connection);
    // The headers then go with the request, and starting has nothing to wait for.
    context_.set_initial_metadata_corked(true);
    stream_ = GenericStub(channel_.grpc).PrepareCall(&context_, method_, &queue_);
    stream_->StartCall(this);
    stream_->WriteLast(request, {}, this);
    is_sending_ = true;
    timeout_ = timeout;
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Receive(WireMessage& answer, std::chrono::milliseconds timeout,
                               const std::function<bool()>& goes_on) override {
    AwaitSending();
    stream_->Read(&answer, this);
    if (Await(timeout, goes_on)) return true;
    RETURN_IF_ERROR(Finish());
    return false;
  }

  void Cancel() override { context_.TryCancel(); }

 private:
  // Waits for the one operation that has begun, and gives whether it went well.
  bool Await(std::chrono::milliseconds timeout, const std::function<bool()>& goes_on) {
    void* tag = nullptr;
    bool ok = false;
    while (queue_.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + timeout) ==
           grpc::CompletionQueue::TIMEOUT) {
      if (goes_on && goes_on()) continue;
      timed_out_ = true;
      Cancel();
    }
    return ok;
  }

  // If it failed, the first read says why.
  void AwaitSending() {
    if (std::exchange(is_sending_, false)) Await(timeout_, nullptr);
  }

  absl::Status Finish() {
    AwaitSending();
    grpc::Status status;
    stream_->Finish(&status, this);
    Await(timeout_, nullptr);
    stream_ = nullptr;
    if (timed_out_) return absl::DeadlineExceededError("");
    // gRPC would name a project's socket by a descriptor's number.
    if (channel_.project != nullptr && status.error_message().starts_with("failed to connect"))
      return absl::UnavailableError(Cat("no contentd is listening on ", channel_.name));
    return FromWire(status);
  }

  const Channel& channel_;
  const std::string method_;
  std::chrono::milliseconds timeout_{};
  bool is_sending_ = false;
  bool timed_out_ = false;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<WireMessage, WireMessage>> stream_;
};

class GrpcTransport final : public Transport {
 public:
  explicit GrpcTransport(Channel channel) : channel_(std::move(channel)) {}

  const std::string& name() const override { return channel_.name; }
  std::unique_ptr<TransportCall> NewCall(const std::string& method) override {
    return std::make_unique<GrpcCall>(channel_, method);
  }

 private:
  const Channel channel_;
};

}  // namespace

Client::Client(const Channel& channel, ClientOptions options)
    : Client(std::make_shared<Connection>(std::make_unique<GrpcTransport>(channel),
                                          std::move(options))) {}

absl::StatusOr<Client> Client::ConnectToProject(const std::string& folder, ClientOptions options) {
  ASSIGN_OR_RETURN(const Channel channel, ChannelToProject(folder));
  return Client(channel, std::move(options));
}

Client Client::Connect(const std::string& address, ClientOptions options) {
  const Channel channel = ChannelToAddress(address, {options.token, options.certificate});
  return {channel, std::move(options)};
}

}  // namespace content
