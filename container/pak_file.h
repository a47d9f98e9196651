// A pak of version 1.

#ifndef CONTENT_CONTAINER_PAK_FILE_H_
#define CONTENT_CONTAINER_PAK_FILE_H_

#include <memory>
#include <string>

#include "container/stored_container.h"
#include "format/pak_layout.h"

namespace content {

class PakFile : public StoredContainer {
 public:
  // Checking the CRC reads the whole file.
  enum class Checks : uint8_t { kAll, kAllButCrc };

  static std::unique_ptr<PakFile> FromBytes(std::string name, const ByteSource& file, Checks checks,
                                            Diagnostics& faults);

  std::string name() const override { return name_; }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override;
  std::string DescriptorFile(const AssetInfo& asset) const override { return asset.path.str(); }
  Diagnostic Locate(Diagnostic fault) const override;

 private:
  PakFile() = default;

  std::string name_;
  ByteSource file_;
  PakLayout layout_;  // Its entries are in path order.
};

Diagnostic LocateInPak(Diagnostic fault, const std::string& pak, std::optional<uint16_t> version);

}  // namespace content

#endif  // CONTENT_CONTAINER_PAK_FILE_H_
