// container.index.bin: the list of a loose root's assets and resource files.

#ifndef CONTENT_FORMAT_CONTAINER_INDEX_H_
#define CONTENT_FORMAT_CONTAINER_INDEX_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/hash.h"
#include "format/blob.h"

namespace content {

inline constexpr char kIndexFileName[] = "container.index.bin";
inline constexpr uint16_t kIndexVersion = 1;
inline constexpr uint64_t kIndexHeaderSize = 80;
inline constexpr uint64_t kIndexEntrySize = 76;
inline constexpr uint64_t kFileRecordSize = 64;

// The header's content version tells a live root from an export.
inline constexpr uint16_t kLiveContentVersion = 1;
inline constexpr uint16_t kExportContentVersion = 2;

enum class ResourceFile : uint16_t {
  kBuffersTable = 1,
  kBuffersData,
  kTexturesTable,
  kTexturesData
};

ResourceFile TableFile(ResourceKind kind);
ResourceFile DataFile(ResourceKind kind);

struct IndexEntry {
  AssetKey key;
  std::string descriptor_path;
  VirtualPath path;
  AssetType type = AssetType::kNone;
  uint64_t size = 0;
  Sha256Digest digest{};
};

struct FileRecord {
  ResourceFile kind = ResourceFile::kBuffersTable;
  std::string path;
  uint64_t size = 0;
  Sha256Digest digest{};
};

struct ContainerIndex {
  std::optional<uint16_t> version;  // As read; empty when the file is no index at all.
  uint16_t content_version = 0;
  std::vector<IndexEntry> entries;
  std::vector<FileRecord> files;

  const FileRecord* Find(ResourceFile kind) const;
};

// Compact, in the order given.
std::string EncodeIndex(const ContainerIndex& index);

// Adds every fault found to `faults`, and returns the records that have none. Safe on any input.
ContainerIndex DecodeIndex(std::string_view bytes, Diagnostics& faults);

// The pieces of an index, for a writer that patches one in place.
struct IndexHeader {
  uint16_t version = kIndexVersion;
  uint16_t content_version = 0;
  uint32_t flags = 3;
  uint64_t strings_offset = kIndexHeaderSize;
  uint64_t strings_size = 0;
  uint64_t entries_offset = 0;
  uint32_t entry_count = 0;
  uint32_t entry_size = kIndexEntrySize;
  uint64_t files_offset = 0;
  uint32_t file_count = 0;
  uint32_t file_record_size = kFileRecordSize;

  void Fields(auto& f) {
    f(version, content_version, flags, strings_offset, strings_size, entries_offset, entry_count,
      entry_size, files_offset, file_count, file_record_size);
  }
};

std::string EncodeIndexHeader(const IndexHeader& header);

// An entry's two strings, which EncodeIndexEntry takes to lie at `strings_at`.
std::string EncodeEntryStrings(const IndexEntry& entry);
std::string EncodeIndexEntry(const IndexEntry& entry, uint32_t strings_at);

// The start of a string table, which EncodeFileRecords takes to be there.
std::string EncodeFileStrings(const std::vector<FileRecord>& files);
std::string EncodeFileRecords(const std::vector<FileRecord>& files);

}  // namespace content

#endif  // CONTENT_FORMAT_CONTAINER_INDEX_H_
