// What the client's source files share.

#ifndef CONTENT_CLIENT_DAEMON_CONTAINER_H_
#define CONTENT_CLIENT_DAEMON_CONTAINER_H_

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "client/call_limits.h"
#include "client/channel.h"
#include "client/client.h"
#include "client/payload_cache.h"
#include "content/v1/content.grpc.pb.h"

namespace content {

// Renews its pins, on a thread that it starts with the first of them.
struct Client::Connection {
  Connection(Channel reached, ClientOptions wanted);
  ~Connection();

  void Hold(uint64_t pin);
  void Release(uint64_t pin);

  const Channel channel;
  const ClientOptions options;
  const std::unique_ptr<v1::ContentService::Stub> stub;
  PayloadCache cache;
  CallLimits calls;

 private:
  void RenewPins();

  CallLimits renewals_;
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable closing_;
  bool closed_ = false;
  std::set<uint64_t> pins_;
  std::chrono::steady_clock::time_point no_unpin_before_;
  std::thread renewer_;
};

absl::StatusOr<std::unique_ptr<DaemonContent>> PinGeneration(
    std::shared_ptr<Client::Connection> connection, const v1::View& view);

}  // namespace content

#endif  // CONTENT_CLIENT_DAEMON_CONTAINER_H_
