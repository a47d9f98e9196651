// What clients hold in the server, and how long they may hold it. Thread-safe.

#ifndef CONTENT_SERVER_LEASES_H_
#define CONTENT_SERVER_LEASES_H_

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <string>

#include "cooker/publish/snapshot.h"

namespace content {

class Leases {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Leases(Clock::duration longest_stall) : longest_stall_(longest_stall) {}

  // Says which process is at the other end of a new connection, by gRPC's name for that.
  void NotePeer(const std::string& peer, pid_t process);

  // With a `peer` whose process is known, the pin also ends when that does.
  absl::StatusOr<uint64_t> Pin(std::shared_ptr<const Snapshot> snapshot, Clock::duration time,
                               const std::string& peer = "");
  // Null when the pin has expired.
  std::shared_ptr<const Snapshot> Renew(uint64_t pin, Clock::duration time);
  void Unpin(uint64_t pin);

  // Runs `write`, which blocks while its client does not read; `cancel` makes it give up.
  bool WriteOrCancel(const std::function<bool()>& write, std::function<void()> cancel);

  // Drops expired pins, and cancels writes that have stalled.
  void Expire();

 private:
  struct Held {
    std::shared_ptr<const Snapshot> snapshot;
    Clock::time_point until;
    pid_t process = 0;
  };

  const Clock::duration longest_stall_;
  std::mutex mutex_;  // Guards the rest.
  std::mt19937_64 random_{std::random_device()()};
  std::map<std::string, pid_t> peers_;
  std::map<uint64_t, Held> pins_;
  std::list<std::pair<Clock::time_point, std::function<void()>>> writes_;
};

}  // namespace content

#endif  // CONTENT_SERVER_LEASES_H_
