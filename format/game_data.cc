#include "format/game_data.h"

#include "base/status.h"
#include "base/text.h"
#include "format/framed.h"

namespace content {

std::string EncodeRawAsset(const RawAsset& raw) { return EncodeFramed(AssetType::kRaw, raw); }

absl::StatusOr<RawAsset> DecodeRawAsset(std::string_view bytes) {
  ASSIGN_OR_RETURN(RawAsset raw, DecodeFramed<RawAsset>(AssetType::kRaw, bytes));
  if (raw.references.rows.size() != 1 || !NamesRow(raw.references, 0, ResourceKind::kBuffer))
    return ContentError("raw-fields", "the raw asset does not use exactly one buffer row");
  return raw;
}

absl::Status CheckRawRow(const RawAsset& raw, const ResourceRow& row) {
  if (row.usage == BufferUsage::kStorage && row.size == raw.size) return absl::OkStatus();
  return ContentError("row-mismatch",
                      Cat("the raw asset needs a storage buffer of ", raw.size, " bytes"));
}

std::string EncodeDataAsset(const DataAsset& data) { return EncodeFramed(AssetType::kData, data); }

absl::StatusOr<DataAsset> DecodeDataAsset(std::string_view bytes) {
  ASSIGN_OR_RETURN(DataAsset data, DecodeFramed<DataAsset>(AssetType::kData, bytes));
  if (!IsUtf8(data.json)) return ContentError("data-fields", "the text is not UTF-8");
  return data;
}

}  // namespace content
