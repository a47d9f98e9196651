#include "server/team/protocol.h"

#include <zstd.h>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/result_check.h"

namespace content {
namespace {

// Part of every key. Change it with the layout of a job or a result.
constexpr uint32_t kTeamVersion = 1;

void ResultFields(auto& f, auto& result) {
  auto& imported = result.imported;
  f(result.job, result.inputs, imported.products, imported.images, imported.embedded,
    imported.nodes, imported.diagnostics);
}
}  // namespace

std::string PortableJob(Job job) {
  job.source = {};
  return Serialize(job);
}

Sha256Digest JobKey(const Job& job, const Sha256Digest& source) {
  return Sha256(Serialize(kTeamVersion, PortableJob(job), source));
}

Sha256Digest ResultKey(const Sha256Digest& job, const InputStates& inputs) {
  return Sha256(Serialize(job, inputs));
}

std::string PackBlob(std::string_view bytes) {
  constexpr int kLevel = 1;
  std::string packed = Serialize(Sha256(bytes));
  packed.resize(sizeof(Sha256Digest) + ZSTD_compressBound(bytes.size()));
  const size_t size =
      ZSTD_compress(packed.data() + sizeof(Sha256Digest), packed.size() - sizeof(Sha256Digest),
                    bytes.data(), bytes.size(), kLevel);
  CHECK(ZSTD_isError(size) == 0);
  packed.resize(sizeof(Sha256Digest) + size);
  return packed;
}

absl::StatusOr<NamedBytes> UnpackBlob(std::string_view packed, uint64_t limit) {
  // A block of 128 KiB takes four bytes at the least.
  constexpr uint64_t kMostGain = 32768;
  const auto damaged = [] { return absl::DataLossError("a blob fails its hash"); };
  if (packed.size() < sizeof(Sha256Digest)) return damaged();
  const std::string_view frame = packed.substr(sizeof(Sha256Digest));
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMostGain * frame.size()) return damaged();
  if (size > limit)
    return absl::ResourceExhaustedError(Cat("a blob of ", size, " bytes is too large"));
  NamedBytes blob{LoadAt<Sha256Digest>(packed, 0), std::string(size, '\0')};
  if (ZSTD_decompress(blob.bytes.data(), size, frame.data(), frame.size()) != size ||
      Sha256(blob.bytes) != blob.name)
    return damaged();
  return blob;
}

std::string EncodeResult(const SharedResult& result) {
  ByteWriter writer;
  ResultFields(writer, result);
  for (const Payload& payload : result.imported.payloads) writer(payload.row, payload.bytes);
  return writer.Take();
}

absl::StatusOr<SharedResult> DecodeResult(std::string_view bytes) {
  SharedResult result;
  ByteReader reader(bytes);
  ResultFields(reader, result);
  while (reader.ok() && reader.remaining() > 0) {
    Payload& payload = result.imported.payloads.emplace_back();
    reader(payload.row, payload.bytes);
  }
  if (!reader.ok() || !CheckResult(result.imported).ok())
    return absl::DataLossError("a result cannot be decoded");
  return result;
}

}  // namespace content
