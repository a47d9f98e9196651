#include "client/connection.h"

#include "base/path.h"
#include "base/system.h"
#include "client/daemon_call.h"
#include "content/v1/content.pb.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// A fifth of a pin's default lease.
constexpr auto kRenewalInterval = 60s;

std::string CacheFolder(const ClientOptions& options) {
  if (!options.cache_folder.empty()) return options.cache_folder;
  const std::string cache = UserFolder(UserFiles::kCache);
  return cache.empty() ? "" : JoinPath(cache, "payloads");
}

}  // namespace

Client::Connection::Connection(std::unique_ptr<Transport> way, ClientOptions wanted)
    : transport(std::move(way)),
      options(std::move(wanted)),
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
  // It is no DaemonCall, since this thread's calls may all have been cancelled.
  const std::unique_ptr<TransportCall> call = transport->NewCall(ContentMethod("Unpin"));
  v1::UnpinRequest request;
  request.set_pin(pin);
  v1::UnpinResponse response;
  absl::StatusOr<bool> more = true;
  if (const absl::Status sent = call->Send(request, 100ms, false); !sent.ok()) more = sent;
  while (more.value_or(false)) more = call->Receive(response, 100ms, nullptr);
  if (!absl::IsDeadlineExceeded(more.status())) return;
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
      v1::PinResponse response;
      DaemonCall(*this, "Pin").Ask(request, response).IgnoreError();
    }
    lock.lock();
  }
}

}  // namespace content
