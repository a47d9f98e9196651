// A client's connection, and the upkeep of its pins.

#include "base/path.h"
#include "base/user_folders.h"
#include "client/daemon_call.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// A fifth of a pin's default lease.
constexpr auto kRenewalInterval = 60s;

std::string CacheFolder(const ClientOptions& options) {
  if (!options.cache_folder.empty()) return options.cache_folder;
  const std::string cache = UserFolder("XDG_CACHE_HOME", ".cache");
  return cache.empty() ? "" : JoinPath(cache, "payloads");
}

}  // namespace

Client::Connection::Connection(Channel reached, ClientOptions wanted)
    : channel(std::move(reached)),
      options(std::move(wanted)),
      stub(v1::ContentService::NewStub(channel.grpc)),
      cache(CacheFolder(options), CacheFolder(options).empty() ? 0 : options.cache_bytes) {}

Client::Connection::~Connection() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  closing_.notify_all();
  renewals_.CancelAll();
  if (renewer_.joinable()) renewer_.join();
}

void Client::Connection::Hold(uint64_t pin) {
  const std::lock_guard lock(mutex_);
  pins_.insert(pin);
  if (!renewer_.joinable()) renewer_ = std::thread(&Connection::RenewPins, this);
}

// A failure here or in renewing needs no answer: the pin expires, and a later read says so.
// This runs in destructors, so it waits very little, and not at all for a daemon that was just
// silent.
void Client::Connection::Release(uint64_t pin) {
  {
    const std::lock_guard lock(mutex_);
    pins_.erase(pin);
    if (std::chrono::steady_clock::now() < no_unpin_before_) return;
  }
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + 100ms);
  v1::UnpinRequest request;
  request.set_pin(pin);
  v1::UnpinResponse response;
  if (stub->Unpin(&context, request, &response).error_code() != grpc::StatusCode::DEADLINE_EXCEEDED)
    return;
  const std::lock_guard lock(mutex_);
  no_unpin_before_ = std::chrono::steady_clock::now() + 1s;
}

void Client::Connection::RenewPins() {
  renewals_.ApplyToThisThread();
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, kRenewalInterval, [&] { return closed_; })) {
    const std::set<uint64_t> pins = pins_;
    lock.unlock();
    for (const uint64_t pin : pins) {
      v1::PinRequest request;
      request.set_pin(pin);
      DaemonCall(*this).Unary(&DaemonCall::Stub::Pin, request).IgnoreError();
    }
    lock.lock();
  }
}

}  // namespace content
