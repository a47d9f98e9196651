#include "client/client.h"

#include "base/status.h"
#include "client/daemon_call.h"
#include "client/daemon_container.h"
#include "client/wire.h"

namespace content {
namespace {

void SetGeneration(GenerationId id, v1::Generation* message) {
  message->set_number(id.number);
  message->set_history(id.history);
}

v1::SubscribeRequest RequestAfter(const std::string& profile, GenerationId after) {
  v1::SubscribeRequest request;
  request.set_profile(profile);
  SetGeneration(after, request.mutable_after());
  return request;
}

class ChangeStream : public Subscription {
 public:
  ChangeStream(std::shared_ptr<Client::Connection> connection, GenerationId after)
      : connection_(std::move(connection)), stream_(*connection_, "Subscribe") {
    stream_.Send(RequestAfter(connection_->options.profile, after));
  }

  absl::StatusOr<Change> Next() override {
    RETURN_IF_ERROR(end_);
    v1::SubscribeResponse notice;
    if (stream_.Read(notice, true))
      return Change{{notice.generation().number(), notice.generation().history()},
                    FromWire(notice.changed()),
                    FromWire(notice.removed()),
                    notice.start_afresh()};
    end_ = stream_.Finish();
    end_.Update(absl::UnavailableError("contentd has stopped"));
    return end_;
  }

  void Cancel() override { stream_.Cancel(); }

 private:
  std::shared_ptr<Client::Connection> connection_;
  DaemonCall stream_;
  absl::Status end_;
};

}  // namespace

Client::Client(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}

absl::StatusOr<std::unique_ptr<DaemonContent>> Client::Open(Wait wait) const {
  v1::View view;
  if (wait == Wait::kForSaves) view.set_wait(v1::WAIT_EVERYTHING);
  return PinGeneration(connection_, view);
}

absl::StatusOr<std::unique_ptr<DaemonContent>> Client::Open(GenerationId generation) const {
  v1::View view;
  SetGeneration(generation, view.mutable_generation());
  return PinGeneration(connection_, view);
}

void Client::CancelCalls() const { connection_->calls.CancelRunning(); }

std::unique_ptr<Subscription> Client::Subscribe(GenerationId after) const {
  return std::make_unique<ChangeStream>(connection_, after);
}

}  // namespace content
