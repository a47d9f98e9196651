#include "container/pak_file.h"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "container/payload_range.h"

namespace content {
namespace {

absl::Status CheckCrc(const ByteSource& file, uint32_t recorded) {
  uint32_t crc = 0;
  const ChunkSink add = [&](std::string_view chunk) {
    crc = libdeflate_crc32(crc, chunk.data(), chunk.size());
    return absl::OkStatus();
  };
  const uint64_t at = file.size() - kPakCrcFromEnd;
  RETURN_IF_ERROR(file.Stream(0, at, add));
  RETURN_IF_ERROR(file.Stream(at + sizeof crc, kPakCrcFromEnd - sizeof crc, add));
  return crc == recorded
             ? absl::OkStatus()
             : ContentError("pak-crc", "the file's CRC-32 is not the one that its footer records");
}

}  // namespace

std::unique_ptr<PakFile> PakFile::FromBytes(std::string name, const ByteSource& file, Checks checks,
                                            Diagnostics& faults) {
  std::unique_ptr<PakFile> pak(new PakFile);
  pak->name_ = std::move(name);
  pak->file_ = file;
  Diagnostics found;
  PakLayout& layout = pak->layout_ = DecodePak(file, found);
  const auto note = [&](const absl::Status& status) {
    if (!status.ok()) found.push_back(ToDiagnostic(status));
  };
  if (checks == Checks::kAll && layout.crc != 0) note(CheckCrc(file, layout.crc));

  std::sort(layout.entries.begin(), layout.entries.end(),
            [](const PakEntry& a, const PakEntry& b) { return a.path < b.path; });
  std::vector<AssetInfo> assets;
  assets.reserve(layout.entries.size());
  for (const PakEntry& entry : layout.entries)
    assets.push_back({entry.path, entry.key, entry.type, entry.descriptor.size});
  pak->SetAssets(std::move(assets));
  for (const ResourceKind kind : kResourceKinds) {
    const absl::StatusOr<Bytes> rows =
        file.Read(layout.tables[kind].offset, layout.tables[kind].size);
    note(rows.status());
    pak->SetTable(kind, {Bytes(std::string(rows.value_or(Bytes()).view()))});
  }
  for (Diagnostic& fault : found) faults.push_back(pak->Locate(std::move(fault)));
  return pak;
}

absl::StatusOr<Bytes> PakFile::ReadDescriptor(const AssetKey& key) const {
  ASSIGN_OR_RETURN(const size_t position, PositionOf(key));
  const PakRange& range = layout_.entries[position].descriptor;
  return file_.Read(range.offset, range.size);
}

absl::StatusOr<Bytes> PakFile::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  return ReadPayloadRange(row, 0, fields.size);
}

absl::StatusOr<Bytes> PakFile::ReadPayloadRange(const RowId& row, uint64_t offset,
                                                uint64_t size) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  RETURN_IF_ERROR(CheckRange(row, offset, size, fields.size));
  if (fields == ResourceRow{}) return Bytes();
  RETURN_IF_ERROR(CheckRowLiesIn(fields, layout_.regions[row.kind]));
  return file_.Read(fields.offset + offset, size, offset == 0 ? PayloadAlignment(row.kind) : 1);
}

Diagnostic PakFile::Locate(Diagnostic fault) const {
  return LocateInPak(std::move(fault), name_, layout_.version);
}

Diagnostic LocateInPak(Diagnostic fault, const std::string& pak, std::optional<uint16_t> version) {
  fault.message = Cat(fault.source.starts_with('/') ? fault.source + ": " : "", fault.message,
                      " (pak version ", version ? Cat(*version) : "unknown", ")");
  fault.source = pak;
  return fault;
}

}  // namespace content
