// What a Client shares with its copies and with all that they open.

#ifndef CONTENT_CLIENT_CONNECTION_H_
#define CONTENT_CLIENT_CONNECTION_H_

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "client/call_limits.h"
#include "client/client.h"
#include "client/payload_cache.h"
#include "client/transport.h"

namespace content {

// Renews its pins, on a thread that it starts with the first of them.
struct Client::Connection {
  Connection(std::unique_ptr<Transport> way, ClientOptions wanted);
  ~Connection();

  void Hold(uint64_t pin);
  void Release(uint64_t pin);

  const std::unique_ptr<Transport> transport;
  const ClientOptions options;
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

}  // namespace content

#endif  // CONTENT_CLIENT_CONNECTION_H_
