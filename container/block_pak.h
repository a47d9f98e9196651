// A pak of version 2. Each block is checked as it is read. What is stored as it is comes in place,
// and anything else as a copy of its own.

#ifndef CONTENT_CONTAINER_BLOCK_PAK_H_
#define CONTENT_CONTAINER_BLOCK_PAK_H_

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "container/stored_container.h"
#include "format/pak_directory.h"

namespace content {

class BlockPak : public StoredContainer {
 public:
  // After a fault it has no assets.
  static std::unique_ptr<BlockPak> FromBytes(std::string name, const ByteSource& file,
                                             Diagnostics& faults);

  std::string name() const override { return name_; }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override;
  absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const override;
  std::string DescriptorFile(const AssetInfo& asset) const override { return asset.path.str(); }
  absl::StatusOr<Hash128> Digest() const override { return directory_.digest; }
  absl::Status CheckTheRest() const override;
  Diagnostic Locate(Diagnostic fault) const override;

  // For a writer that keeps its blocks.
  struct Piece {
    uint32_t block = 0;
    uint32_t offset = 0;
    uint32_t size = 0;
  };
  const PakDirectory& directory() const { return directory_; }
  // The blocks' parts that hold `size` bytes, from `skip` bytes after a place.
  absl::StatusOr<std::vector<Piece>> PiecesAt(const PakPlace& place, uint64_t skip,
                                              uint64_t size) const;
  absl::StatusOr<Bytes> Read(const PakPlace& place, uint64_t skip, uint64_t size,
                             size_t alignment = 1) const;

 private:
  struct ExpandedBlock;

  BlockPak() = default;
  absl::StatusOr<Bytes> Stored(uint32_t block) const;
  absl::StatusOr<Bytes> Expanded(uint32_t block) const;
  bool LiesInPlace(const std::vector<Piece>& pieces) const;
  absl::StatusOr<Bytes> ReadInPlace(const std::vector<Piece>& pieces, uint64_t size,
                                    size_t alignment) const;
  std::shared_ptr<ExpandedBlock> Recent(uint32_t block) const;

  std::string name_;
  ByteSource file_;
  uint64_t body_size_ = 0;
  PakDirectory directory_;  // Without its layer's record and its tables.
  mutable std::vector<std::atomic<bool>> checked_;

  mutable std::mutex mutex_;  // Guards the rest.
  // Blocks of which a part was read, since the rest is likely to be next. The newest is first.
  mutable std::list<std::shared_ptr<ExpandedBlock>> recent_;
  mutable size_t recent_bytes_ = 0;
  // So that assets which share a payload share its memory.
  mutable std::map<RowId, std::weak_ptr<const Bytes>> held_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_BLOCK_PAK_H_
