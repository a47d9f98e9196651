// TCP through Winsock, with waits that end on time or on another thread's word.

#ifndef CONTENT_CLIENT_WINDOWS_SOCKET_H_
#define CONTENT_CLIENT_WINDOWS_SOCKET_H_

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/address.h"

namespace content {

// Bounds the waits of one call. They fail with DeadlineExceeded or Cancelled.
class WaitLimit {
 public:
  WaitLimit();

  void Restart(std::chrono::milliseconds timeout) { deadline_ = Clock::now() + timeout; }
  // From any thread. It holds for good.
  void Cancel() const;

  // Until one of these Win32 events is set.
  absl::Status WaitFor(std::vector<void*> events) const;
  absl::Status Pause(std::chrono::milliseconds time) const;
  absl::Status CheckCancelled() const;

 private:
  using Clock = std::chrono::steady_clock;

  const std::shared_ptr<void> cancelled_;
  Clock::time_point deadline_;
};

// Its end, and any other fault, is Unavailable.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // At least one byte. It may be called again after the deadline has passed.
  virtual absl::StatusOr<size_t> Receive(std::span<char> out, const WaitLimit& limit) = 0;
  virtual absl::Status Send(std::string_view bytes, const WaitLimit& limit) = 0;
};

absl::StatusOr<std::unique_ptr<ByteStream>> ConnectSocket(const HostAndPort& address,
                                                          const WaitLimit& limit);

// The certificates that Windows trusts, in DER.
std::vector<std::string> SystemAuthorities();

}  // namespace content

#endif  // CONTENT_CLIENT_WINDOWS_SOCKET_H_
