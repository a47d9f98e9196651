#include "server/team/blob.h"

#include <zstd.h>

#include <algorithm>

#include "base/archive.h"
#include "base/status.h"

namespace content {
namespace {

absl::Status Malformed() { return absl::DataLossError("a blob cannot be unpacked"); }
}  // namespace

std::string PackBlob(std::string_view bytes) {
  constexpr int kLevel = 1;
  constexpr size_t kStart = sizeof(Hash128);
  std::string packed(kStart + ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(packed.data() + kStart, packed.size() - kStart, bytes.data(),
                                    bytes.size(), kLevel);
  CHECK(ZSTD_isError(size) == 0);
  packed.resize(kStart + size);
  packed.replace(0, kStart, Serialize(HashBytes(std::string_view(packed).substr(kStart))));
  return packed;
}

BlobReader::BlobReader(std::string_view frame, uint64_t size)
    : frame_(frame), remaining_(size), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  // Past the window of our own level, so that a frame cannot ask for much memory.
  constexpr int kMostWindowBits = 22;
  CHECK(context_ != nullptr);
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kMostWindowBits);
}

absl::StatusOr<BlobReader> BlobReader::Open(std::string_view packed) {
  // A block of 128 KiB takes four bytes at the least.
  constexpr uint64_t kMostGain = 32768;
  const std::string_view frame = packed.substr(std::min(packed.size(), sizeof(Hash128)));
  if (frame.empty() || HashBytes(frame) != LoadAt<Hash128>(packed, 0))
    return absl::DataLossError("a blob fails its hash");
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMostGain * frame.size()) return Malformed();
  return BlobReader(frame, size);
}

absl::Status BlobReader::Stream(uint64_t size, const ChunkSink& sink) {
  // It stays in the processor's cache while it is hashed and written.
  constexpr uint64_t kPieceSize = 256 << 10;
  if (size > remaining_) return Malformed();
  piece_.resize(std::max(piece_.size(), std::min(size, kPieceSize)));
  while (size > 0) {
    ZSTD_inBuffer in{frame_.data(), frame_.size(), 0};
    ZSTD_outBuffer out{piece_.data(), std::min(size, kPieceSize), 0};
    if (ZSTD_isError(ZSTD_decompressStream(context_.get(), &out, &in)) != 0 ||
        in.pos + out.pos == 0)
      return Malformed();
    frame_.remove_prefix(in.pos);
    size -= out.pos;
    remaining_ -= out.pos;
    RETURN_IF_ERROR(sink({piece_.data(), out.pos}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> BlobReader::Read(uint64_t size) {
  constexpr uint64_t kMostReserved = 64 << 20;
  std::string bytes;
  bytes.reserve(std::min({size, remaining_, kMostReserved}));
  RETURN_IF_ERROR(Stream(size, [&](std::string_view piece) {
    bytes += piece;
    return absl::OkStatus();
  }));
  return bytes;
}

}  // namespace content
