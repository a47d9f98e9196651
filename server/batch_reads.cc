#include "server/batch_reads.h"

#include <algorithm>
#include <set>

#include "base/archive.h"
#include "base/status.h"
#include "client/grpc_status.h"
#include "client/wire.h"
#include "container/payload_range.h"

namespace content {
namespace {

constexpr size_t kLargestData = 1 << 20;
constexpr size_t kLargestDescriptor = 256 << 10;
// Small enough for the client to work on one while the next is made.
constexpr size_t kMessageBytes = 64 << 10;

absl::StatusOr<std::vector<AssetParts>> ReadSome(const Container& content,
                                                 std::span<const AssetKey> keys) {
  if (const auto* snapshot = dynamic_cast<const Snapshot*>(&content))
    return snapshot->ReadAssets(keys);
  std::vector<AssetParts> assets;
  for (const AssetKey& key : keys) {
    absl::StatusOr<AssetParts> parts = ReadParts(content, key);
    if (absl::IsNotFound(parts.status())) continue;
    ASSIGN_OR_RETURN(assets.emplace_back(), std::move(parts));
  }
  return assets;
}

absl::Status ReadInto(const Container& content, const RowId& id, const ResourceRow& row,
                      uint64_t offset, uint64_t size, std::string& bytes) {
  if (const auto* snapshot = dynamic_cast<const Snapshot*>(&content))
    return snapshot->ReadRange(row, offset, size, bytes);
  ASSIGN_OR_RETURN(const Bytes part, content.ReadPayloadRange(id, offset, size));
  bytes = part.view();
  return absl::OkStatus();
}

// Gives about how many bytes that took.
absl::StatusOr<size_t> Describe(const Container& content, const AssetParts& parts,
                                uint32_t largest_payload, v1::ReadAssetsResponse::Item& item) {
  item.set_key(std::string(parts.info.key.view()));
  item.set_path(parts.info.path.str());
  item.set_guid(parts.info.guid.value);
  item.set_type(static_cast<v1::AssetType>(parts.info.type));
  item.set_source(ToWire(parts.info.source));
  item.set_stale(parts.info.stale);
  size_t bytes = item.path().size() + item.source().size() + sizeof(AssetKey);
  if (parts.descriptor.size() > kLargestDescriptor) return bytes;
  item.mutable_descriptor_bytes()->assign(parts.descriptor.view());
  size_t payload_bytes = 0;
  for (size_t i = 0; i < parts.rows.size(); ++i) {
    const ResourceRow& row = parts.rows[i];
    item.add_rows(EncodeRow(row));
    bytes += RowSize(row.kind);
    if (largest_payload == 0) continue;
    std::string& payload = *item.add_payloads();
    if (row.size > largest_payload || payload_bytes + row.size > kLargestData) continue;
    RETURN_IF_ERROR(ReadInto(content, parts.references.rows[i], row, 0, row.size, payload));
    payload_bytes += row.size;
  }
  return bytes + parts.descriptor.size() + payload_bytes;
}

}  // namespace

absl::Status SendAssets(const Container& content, const v1::ReadAssetsRequest& request,
                        const std::function<absl::Status(v1::ReadAssetsResponse&)>& send) {
  constexpr size_t kKeysAtOnce = 64;
  if (request.keys().size() % sizeof(AssetKey) != 0)
    return absl::InvalidArgumentError("each key has 16 bytes");
  std::vector<AssetKey> keys;
  std::set<AssetKey> seen;
  const auto add = [&](const AssetKey& key) {
    if (seen.insert(key).second) keys.push_back(key);
  };
  for (size_t at = 0; at < request.keys().size(); at += sizeof(AssetKey))
    add(LoadAt<AssetKey>(request.keys(), at));

  v1::ReadAssetsResponse message;
  size_t bytes = 0;
  for (size_t next = 0; next < keys.size();) {
    const size_t count = std::min(kKeysAtOnce, keys.size() - next);
    ASSIGN_OR_RETURN(const std::vector<AssetParts> assets,
                     ReadSome(content, {&keys[std::exchange(next, next + count)], count}));
    for (const AssetParts& parts : assets) {
      for (const AssetHandle& need :
           request.with_needs() ? parts.StrongNeeds() : std::vector<AssetHandle>())
        add(need.key);
      ASSIGN_OR_RETURN(const size_t size,
                       Describe(content, parts, request.largest_payload(), *message.add_items()));
      if ((bytes += size) < kMessageBytes) continue;
      RETURN_IF_ERROR(send(message));
      message.clear_items();
      bytes = 0;
    }
  }
  return send(message);
}

absl::Status SendRanges(const Container& content, const v1::ReadRangesRequest& request,
                        const std::function<absl::Status(v1::ReadRangesResponse&)>& send) {
  v1::ReadRangesResponse message;
  std::string& data = *message.mutable_data();
  std::string piece;
  for (const v1::ReadRangesRequest::Range& range : request.ranges()) {
    ASSIGN_OR_RETURN(const RowId id, FromWire(range.resource()));
    ASSIGN_OR_RETURN(const ResourceRow row, content.ReadRow(id));
    RETURN_IF_ERROR(CheckRange(id, range.offset(), range.length(), row.size));
    for (uint64_t done = 0; done < range.length(); done += piece.size()) {
      RETURN_IF_ERROR(
          ReadInto(content, id, row, range.offset() + done,
                   std::min<uint64_t>(range.length() - done, kLargestData - data.size()), piece));
      if ((data += piece).size() < kLargestData) continue;
      RETURN_IF_ERROR(send(message));
      data.clear();
    }
  }
  return send(message);
}

}  // namespace content
