#include "container/pak_file.h"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

uint32_t CrcOf(std::string_view bytes) {
  const size_t at = bytes.size() - kPakCrcFromEnd;
  const std::string_view rest = bytes.substr(at + sizeof(uint32_t));
  return libdeflate_crc32(libdeflate_crc32(0, bytes.data(), at), rest.data(), rest.size());
}

}  // namespace

std::unique_ptr<PakFile> PakFile::FromBytes(std::string name, const Bytes& bytes, Checks checks,
                                            Diagnostics& faults) {
  std::unique_ptr<PakFile> pak(new PakFile);
  pak->name_ = std::move(name);
  pak->bytes_ = bytes;
  Diagnostics found;
  PakLayout& layout = pak->layout_ = DecodePak(bytes.view(), found);
  if (checks == Checks::kAll && layout.crc != 0 && CrcOf(bytes.view()) != layout.crc)
    found.push_back({Severity::kError, "pak-crc", "",
                     "the file's CRC-32 is not the one that its footer records"});
  std::sort(layout.entries.begin(), layout.entries.end(),
            [](const PakEntry& a, const PakEntry& b) { return a.path < b.path; });
  std::vector<AssetInfo> assets;
  assets.reserve(layout.entries.size());
  for (const PakEntry& entry : layout.entries)
    assets.push_back({entry.path, entry.key, entry.type, entry.descriptor.size});
  pak->SetAssets(std::move(assets));
  const auto slice = [&](const PakRange& range) { return bytes.Slice(range.offset, range.size); };
  for (const ResourceKind kind : kResourceKinds)
    pak->SetTable(kind, {slice(layout.tables[kind]), slice(layout.regions[kind]),
                         layout.regions[kind].offset});
  for (Diagnostic& fault : found) faults.push_back(pak->Locate(std::move(fault)));
  return pak;
}

absl::StatusOr<Bytes> PakFile::ReadDescriptor(const AssetKey& key) const {
  ASSIGN_OR_RETURN(const size_t position, PositionOf(key));
  const PakRange& range = layout_.entries[position].descriptor;
  return bytes_.Slice(range.offset, range.size);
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
