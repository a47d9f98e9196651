#include "cooker/jobs/worker_channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "base/archive.h"
#include "base/status.h"

namespace content {
namespace {

constexpr size_t kHeaderSize = 9;
constexpr int kPollMilliseconds = 20;

absl::Status Garbled() { return absl::UnavailableError("the worker's answer makes no sense"); }
absl::Status TooLarge() { return absl::OutOfRangeError("the worker is past its memory"); }

}  // namespace

absl::Status WorkerChannel::Transfer(char* bytes, size_t size, bool sending) {
  const int flags = MSG_NOSIGNAL | (may_go_on_ ? MSG_DONTWAIT : 0);
  while (size > 0) {
    // Also between messages, or a worker that keeps talking would never be stopped.
    if (const auto now = std::chrono::steady_clock::now();
        may_go_on_ && now - asked_ >= std::chrono::milliseconds(kPollMilliseconds)) {
      asked_ = now;
      RETURN_IF_ERROR(may_go_on_());
    }
    const ssize_t count =
        sending ? send(socket_, bytes, size, flags) : recv(socket_, bytes, size, flags);
    if (count > 0) {
      bytes += count;
      size -= count;
    } else if (count < 0 && errno == EAGAIN) {
      pollfd wanted{socket_, static_cast<int16_t>(sending ? POLLOUT : POLLIN), 0};
      poll(&wanted, 1, kPollMilliseconds);
    } else if (count == 0 || errno != EINTR) {
      return absl::UnavailableError("the other end has gone");
    }
  }
  return absl::OkStatus();
}

absl::Status WorkerChannel::Send(Message kind, std::string_view body) {
  constexpr size_t kSmall = 1 << 14;
  std::string header = Serialize(kind, uint64_t{body.size()});
  if (body.size() <= kSmall) header += std::exchange(body, {});
  RETURN_IF_ERROR(Transfer(header.data(), header.size(), true));
  return Transfer(const_cast<char*>(body.data()), body.size(), true);
}

absl::StatusOr<Envelope> WorkerChannel::Receive() {
  std::string header(kHeaderSize, '\0');
  RETURN_IF_ERROR(Transfer(header.data(), header.size(), false));
  Envelope envelope;
  uint64_t size = 0;
  ByteReader{header}(envelope.kind, size);
  if (size > UINT32_MAX) return Garbled();
  if (size > most_bytes_ || envelope.kind == Message::kOutOfMemory) return TooLarge();
  envelope.body.resize(size);
  RETURN_IF_ERROR(Transfer(envelope.body.data(), size, false));
  return envelope;
}

absl::Status WorkerChannel::SendResult(const ImportResult& result) {
  std::vector<ResourceRow> rows;
  rows.reserve(result.payloads.size());
  for (const Payload& payload : result.payloads) rows.push_back(payload.row);
  RETURN_IF_ERROR(
      Send(Message::kResult,
           Serialize(result.products, result.images, result.nodes, result.references,
                     result.findings, result.diagnostics, rows, uint64_t{result.embedded.size()})));
  for (const Payload& payload : result.payloads)
    RETURN_IF_ERROR(Send(Message::kBytes, payload.bytes));
  for (const std::string& image : result.embedded) RETURN_IF_ERROR(Send(Message::kBytes, image));
  return absl::OkStatus();
}

absl::StatusOr<ImportResult> WorkerChannel::ReceiveResult(const Envelope& first) {
  ImportResult result;
  std::vector<ResourceRow> rows;
  uint64_t embedded = 0;
  ByteReader reader(first.body);
  reader(result.products, result.images, result.nodes, result.references, result.findings,
         result.diagnostics, rows, embedded);
  if (first.kind != Message::kResult || !reader.ok()) return Garbled();
  uint64_t total = 0;
  for (uint64_t i = 0; i < rows.size() || i - rows.size() < embedded; ++i) {
    ASSIGN_OR_RETURN(Envelope bytes, Receive());
    total += sizeof(Payload) + bytes.body.size();
    if (total > most_bytes_) return TooLarge();
    if (i < rows.size()) {
      result.payloads.push_back({rows[i], std::move(bytes.body)});
    } else {
      result.embedded.push_back(std::move(bytes.body));
    }
  }
  return result;
}

}  // namespace content
