#include "container/stored_container.h"

#include <algorithm>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "container/block_pak.h"
#include "container/digest.h"
#include "container/loose_root.h"
#include "container/pak_file.h"

namespace content {
namespace {

std::unique_ptr<StoredContainer> ExaminePak(const std::string& name, const ByteSource& file,
                                            PakFile::Checks checks, Diagnostics& faults) {
  if (IsBlockPak(file)) return BlockPak::FromBytes(name, file, faults);
  return PakFile::FromBytes(name, file, checks, faults);
}

}  // namespace

absl::StatusOr<std::unique_ptr<StoredContainer>> StoredContainer::MountPak(const std::string& name,
                                                                           const ByteSource& file,
                                                                           bool check_crc) {
  Diagnostics faults;
  std::unique_ptr<StoredContainer> pak = ExaminePak(
      name, file, check_crc ? PakFile::Checks::kAll : PakFile::Checks::kAllButCrc, faults);
  RETURN_IF_ERROR(FirstFault(faults));
  return pak;
}

absl::StatusOr<std::unique_ptr<StoredContainer>> StoredContainer::Mount(const std::string& path) {
  Diagnostics faults;
  ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> container, Examine(path, faults));
  RETURN_IF_ERROR(FirstFault(faults));
  return container;
}

absl::StatusOr<std::unique_ptr<StoredContainer>> StoredContainer::Examine(const std::string& path,
                                                                          Diagnostics& faults) {
  ASSIGN_OR_RETURN(const FileKind kind, KindOfFile(path));
  if (kind == FileKind::kFolder) return LooseRoot::Examine(path, faults);
  if (kind != FileKind::kRegular)
    return absl::InvalidArgumentError(Cat(path, kind == FileKind::kAbsent
                                                    ? " does not exist"
                                                    : " is neither a loose root nor a pak"));
  ASSIGN_OR_RETURN(const Bytes mapped, MapFile(path));
  return ExaminePak(path, mapped, PakFile::Checks::kAll, faults);
}

absl::Status FirstFault(const Diagnostics& faults) {
  return faults.empty()
             ? absl::OkStatus()
             : ContentError(faults[0].code, Cat(faults[0].source, ": ", faults[0].message));
}

absl::StatusOr<Hash128> StoredContainer::Digest() const {
  std::call_once(digest_known_, [&] { digest_ = ContentDigest(*this); });
  return digest_;
}

absl::StatusOr<ResourceRow> StoredContainer::ReadRow(const RowId& row) const {
  if (row.index >= RowCount(row.kind))
    return absl::NotFoundError(Cat("no ", row.ToString(), " in ", name()));
  const size_t size = RowSize(row.kind);
  return DecodeRow(row.kind, tables_[row.kind].rows.view().substr(row.index * size, size));
}

absl::StatusOr<Bytes> StoredContainer::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  const Bytes& data = tables_[row.kind].data;
  if (fields == ResourceRow{}) return Bytes();
  RETURN_IF_ERROR(CheckRowLiesIn(fields, {0, data.size()}));
  return data.Slice(fields.offset, fields.size);
}

absl::Status StoredContainer::CheckRowLiesIn(const ResourceRow& row, const PakRange& region) {
  if (row.offset >= region.offset && Fits(row.offset - region.offset, row.size, region.size))
    return absl::OkStatus();
  return ContentError("row-range",
                      Cat("its ", row.size, " bytes at offset ", row.offset, " lie outside the ",
                          region.size, " bytes of ", DataPath(row.kind)));
}

}  // namespace content
