#include "client/batch_reader.h"

#include "base/status.h"

namespace content {

absl::Status BatchReader::ReadAssets(const std::vector<AssetKey>& keys, bool /*with_needs*/,
                                     const PartsSink& sink) const {
  for (const AssetKey& key : keys) {
    absl::StatusOr<AssetParts> parts = ReadParts(container_, key);
    if (absl::IsNotFound(parts.status())) continue;
    RETURN_IF_ERROR(parts.status());
    sink({*std::move(parts)});
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Bytes>> BatchReader::ReadRanges(
    const std::vector<PayloadRange>& ranges) const {
  std::vector<Bytes> payloads;
  for (const PayloadRange& range : ranges) {
    ASSIGN_OR_RETURN(payloads.emplace_back(), ReadRange(container_, range));
  }
  return payloads;
}

absl::StatusOr<Bytes> ReadRange(const Container& container, const PayloadRange& range) {
  return range.size == range.row.size
             ? container.ReadPayload(range.id)
             : container.ReadPayloadRange(range.id, range.offset, range.size);
}

}  // namespace content
