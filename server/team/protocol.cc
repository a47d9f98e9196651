#include "server/team/protocol.h"

#include "base/archive.h"
#include "base/status.h"
#include "cooker/jobs/result_check.h"

namespace content {
namespace {

// Part of every key. Change it with the layout of a job or a result.
constexpr uint32_t kTeamVersion = 3;

void HeadFields(auto& f, auto& result, auto& rows, auto& payloads_hash) {
  auto& imported = result.imported;
  f(result.job, result.inputs, imported.products, imported.images, imported.embedded,
    imported.nodes, imported.references, imported.findings, imported.diagnostics, rows,
    payloads_hash);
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

std::string EncodeResult(const SharedResult& result) {
  std::vector<ResourceRow> rows;
  rows.reserve(result.imported.payloads.size());
  Hasher hasher;
  for (const Payload& payload : result.imported.payloads) {
    rows.push_back(payload.row);
    hasher.Add(payload.bytes);
  }
  const Hash128 payloads_hash = hasher.Finish();
  ByteWriter head;
  HeadFields(head, result, rows, payloads_hash);
  std::string bytes = Serialize(uint64_t{head.size()});
  bytes += head.Take();
  for (const Payload& payload : result.imported.payloads) bytes += payload.bytes;
  return bytes;
}

absl::StatusOr<SharedResult> DecodeResult(BlobReader& blob) {
  const auto malformed = [] { return absl::DataLossError("a result cannot be decoded"); };
  if (blob.remaining() > kMostResultBytes) return malformed();
  ASSIGN_OR_RETURN(const std::string size, blob.Read(sizeof(uint64_t)));
  ASSIGN_OR_RETURN(const std::string head, blob.Read(LoadAt<uint64_t>(size, 0)));
  SharedResult result;
  std::vector<ResourceRow> rows;
  ByteReader reader(head);
  HeadFields(reader, result, rows, result.payloads_hash);
  uint64_t unclaimed = blob.remaining();
  for (const ResourceRow& row : rows) {
    if (row.size > unclaimed) return malformed();
    unclaimed -= row.size;
    result.imported.payloads.push_back({row});
  }
  if (!reader.ok() || unclaimed != 0 || !CheckOutline(result.imported).ok()) return malformed();
  return result;
}

}  // namespace content
