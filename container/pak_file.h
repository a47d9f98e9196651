// A pak of version 1, mapped. What it hands out keeps the mapping alive.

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

  static std::unique_ptr<PakFile> FromBytes(std::string name, const Bytes& bytes, Checks checks,
                                            Diagnostics& faults);

  std::string name() const override { return name_; }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  std::string DescriptorFile(const AssetInfo& asset) const override { return asset.path.str(); }
  Diagnostic Locate(Diagnostic fault) const override;

 private:
  PakFile() = default;

  std::string name_;
  Bytes bytes_;
  PakLayout layout_;  // Its entries are in path order.
};

Diagnostic LocateInPak(Diagnostic fault, const std::string& pak, std::optional<uint16_t> version);

}  // namespace content

#endif  // CONTENT_CONTAINER_PAK_FILE_H_
