// The messages between the cooker and a worker process, over a socket.

#ifndef CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_
#define CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"

namespace content {

enum class Message : uint8_t {
  kJob,          // To the worker; kBytes follows, with the source.
  kBytes,        // Either way.
  kAbsent,       // To the worker, for an input.
  kRefused,      // To the worker, for an input; holds a Diagnostic.
  kNeedInput,    // From the worker; holds a path.
  kResult,       // From the worker; kBytes follows for each payload and embedded image.
  kOutOfMemory,  // From the worker.
  kCommand,      // To the worker, with a CommandRun; and back, with its CommandEnd.
};

struct Envelope {
  Message kind = Message::kBytes;
  std::string body;
};

class WorkerChannel {
 public:
  // `keep_waiting` is asked every few milliseconds of a transfer, and ends it by failing. Without
  // one, the channel blocks. A closed channel is Unavailable.
  explicit WorkerChannel(int socket, std::function<absl::Status()> keep_waiting = nullptr)
      : socket_(socket), keep_waiting_(std::move(keep_waiting)) {}

  absl::Status Send(Message kind, std::string_view body);
  absl::StatusOr<Envelope> Receive();

  absl::Status SendResult(const ImportResult& result);
  // Reads the rest of the result that `first`, a kResult, begins.
  absl::StatusOr<ImportResult> ReceiveResult(const Envelope& first);

 private:
  absl::Status Transfer(char* bytes, size_t size, bool sending);

  int socket_;
  std::function<absl::Status()> keep_waiting_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_CHANNEL_H_
