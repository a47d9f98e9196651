// Sends descriptors and payloads in chunks, so that memory does not grow with their size.

#ifndef CONTENT_SERVER_CHUNK_WRITER_H_
#define CONTENT_SERVER_CHUNK_WRITER_H_

#include <algorithm>
#include <functional>
#include <string>

#include "base/metrics/metrics.h"
#include "base/status.h"
#include "base/text.h"
#include "grpcpp/server_context.h"
#include "server/content_messages.h"
#include "server/leases.h"
#include "server/lent_buffers.h"

namespace content {

template <class Response>
class ChunkWriter {
 public:
  ChunkWriter(const Snapshot& snapshot, const MountedSource& source, Leases& leases,
              grpc::ServerContext& context, auto& stream)
      : snapshot_(snapshot),
        source_(source),
        write_([&leases, &context, &stream](const grpc::ByteBuffer& bytes) {
          return leases.WriteOrCancel([&] { return stream.Write(bytes); },
                                      [&] { context.TryCancel(); });
        }) {
    Name(snapshot, message_.mutable_generation());
  }

  absl::Status SendDescriptor(const AssetInfo& asset, const Bytes& bytes, uint64_t offset = 0,
                              uint64_t length = UINT64_MAX) {
    Describe(asset, source_, message_.mutable_asset());
    return SendBytes(bytes, offset, length);
  }

  absl::Status SendPayload(const RowId& id, const ResourceRow& row, uint64_t offset,
                           uint64_t length) {
    Describe(id, row, message_.mutable_resource());
    return SendRange(row.size, offset, length, [&](uint64_t at, uint64_t size, std::string& data) {
      if (source_.container.get() == &snapshot_) return snapshot_.ReadRange(row, at, size, data);
      const absl::StatusOr<Bytes> part = source_.container->ReadPayloadRange(id, at, size);
      if (part.ok()) data = part->view();
      return part.status();
    });
  }

  Response& message() { return message_; }

 private:
  static constexpr uint64_t kChunkSize = 1 << 20;

  absl::Status SendBytes(const Bytes& bytes, uint64_t offset, uint64_t length) {
    return SendRange(bytes.size(), offset, length,
                     [&](uint64_t at, uint64_t size, std::string& data) {
                       data = bytes.view().substr(at, size);
                       return absl::OkStatus();
                     });
  }

  absl::Status SendRange(uint64_t total, uint64_t offset, uint64_t length, const auto& read) {
    if (offset > total)
      return absl::OutOfRangeError(Cat("offset ", offset, " is past the end, at ", total));
    const uint64_t end = offset + std::min(length, total - offset);
    do {
      const std::shared_ptr<std::string> data = buffers_.Take();
      RETURN_IF_ERROR(read(offset, std::min(kChunkSize, end - offset), *data));
      message_.set_offset(offset);
      offset += data->size();
      Count(Counter::kBytesSent, data->size());
      if (!write_(WithData(message_, Response::kDataFieldNumber, data)))
        return absl::CancelledError("the client has gone");
    } while (offset < end);
    return absl::OkStatus();
  }

  const Snapshot& snapshot_;
  const MountedSource& source_;
  const std::function<bool(const grpc::ByteBuffer&)> write_;
  LentBuffers buffers_;
  Response message_;
};

}  // namespace content

#endif  // CONTENT_SERVER_CHUNK_WRITER_H_
