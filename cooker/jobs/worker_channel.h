// The messages between the cooker and a worker process, over a socket.

#ifndef CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_
#define CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/contract/products.h"

namespace content {

enum class Message : uint8_t {
  kImport,       // To the worker, with a job; kBytes follows, with the source.
  kEvaluate,     // To the worker, with the name of a kind; the same follows.
  kRename,       // The same, for mv.
  kQuestion,     // From the worker, for link or mv; kBytes answers it.
  kThreads,      // From the worker; and back, with how many it may use.
  kMemory,       // From the worker, with the bytes that a command uses.
  kBytes,        // Either way.
  kAbsent,       // To the worker, for an input.
  kRefused,      // To the worker, for an input; holds a Diagnostic.
  kNeedInput,    // From the worker; holds a path.
  kResult,       // From the worker; kBytes follows for each payload and embedded image.
  kOutOfMemory,  // From the worker.
  kEarlier,      // From the worker, with a finding, or empty for the payload; kBytes answers it.
  kCommand,      // To the worker, with a CommandRun; and back, with its CommandEnd.
};

struct Envelope {
  Message kind = Message::kBytes;
  std::string body;
};

class WorkerChannel {
 public:
  // `may_go_on` is asked every few milliseconds of a transfer, and ends it by failing. Without one,
  // the channel blocks. A closed channel is Unavailable. A worker that is out of memory, or that
  // sends more than `most_bytes` at once, which it could not have held, is OutOfRange.
  explicit WorkerChannel(int socket, std::function<absl::Status()> may_go_on = nullptr,
                         uint64_t most_bytes = UINT32_MAX)
      : socket_(socket), may_go_on_(std::move(may_go_on)), most_bytes_(most_bytes) {}

  absl::Status Send(Message kind, std::string_view body);
  absl::StatusOr<Envelope> Receive();

  absl::Status SendResult(const ImportResult& result);
  // Reads the rest of the result that `first`, a kResult, begins.
  absl::StatusOr<ImportResult> ReceiveResult(const Envelope& first);

 private:
  absl::Status Transfer(char* bytes, size_t size, bool sending);

  int socket_;
  std::function<absl::Status()> may_go_on_;
  uint64_t most_bytes_;
  std::chrono::steady_clock::time_point asked_ = std::chrono::steady_clock::now();
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_
