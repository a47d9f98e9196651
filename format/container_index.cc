#include "format/container_index.h"

#include <set>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "format/unknown_types.h"

namespace content {
namespace {

constexpr std::string_view kMagic("OXLCIDX\0", 8);
constexpr uint8_t kTypeBias = 128;
constexpr uint32_t kHasVirtualPaths = 1;
constexpr uint32_t kHasFileRecords = 2;

struct StoredEntry {
  AssetKey key;
  uint32_t descriptor_path = 0;
  uint32_t path = 0;
  uint8_t type = 0;
  uint64_t size = 0;
  Sha256Digest digest{};

  void Fields(auto& f) {
    Reserved<3> padding;
    Reserved<8> tail;
    f(key, descriptor_path, path, type, padding, size, digest, tail);
  }
};

struct StoredFile {
  ResourceFile kind{};
  uint32_t path = 0;
  uint64_t size = 0;
  Sha256Digest digest{};

  void Fields(auto& f) {
    Reserved<2> padding;
    Reserved<16> tail;
    f(kind, padding, path, size, digest, tail);
  }
};

absl::Status CheckHeader(const IndexHeader& header, std::string_view bytes) {
  if (header.version != kIndexVersion)
    return ContentError("index-version",
                        Cat("this reader knows only index version ", kIndexVersion));
  if (header.file_record_size == 65 && LoadAt<uint32_t>(bytes, 76) == 14) {
    return ContentError("index-version",
                        "this is the layout of a later Oxygen revision, which kept the version "
                        "number; cook the sources with contentd instead");
  }
  const bool lists_files = (header.flags & kHasFileRecords) != 0;
  if (header.flags != 0 && (header.flags & ~kHasFileRecords) != kHasVirtualPaths)
    return ContentError("index-flags", Cat("the flags are ", header.flags, ", not 0, 1 or 3"));
  if (header.flags != 0 && !lists_files && header.file_count != 0)
    return ContentError("index-flags", "there are file records, and the flags say there are none");
  if (header.entry_size != kIndexEntrySize ||
      (header.file_record_size != kFileRecordSize && (lists_files || header.file_count != 0))) {
    return ContentError("index-layout", "asset entries are not 76 bytes, or file records not 64");
  }
  uint64_t end = kIndexHeaderSize;
  const auto check_section = [&](std::string_view name, uint64_t offset, uint64_t size) {
    if (!Fits(offset, size, bytes.size()))
      return ContentError("index-layout",
                          Cat("the section of ", name, " runs past the end of the file"));
    if (offset < end)
      return ContentError("index-layout",
                          Cat("the section of ", name, " overlaps the one before it"));
    end = offset + size;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(check_section("strings", header.strings_offset, header.strings_size));
  RETURN_IF_ERROR(
      check_section("asset entries", header.entries_offset, header.entry_count * kIndexEntrySize));
  RETURN_IF_ERROR(
      check_section("file records", header.files_offset, header.file_count * kFileRecordSize));
  if (header.strings_size == 0 || bytes[header.strings_offset] != '\0')
    return ContentError("index-string", "the string table does not start with a NUL");
  return absl::OkStatus();
}

// Reads records against one string table, and remembers them to find repeats.
class RecordReader {
 public:
  explicit RecordReader(std::string_view strings) : strings_(strings) {}

  absl::StatusOr<IndexEntry> ReadEntry(std::string_view bytes) {
    const StoredEntry stored = *Deserialize<StoredEntry>(bytes);
    ASSIGN_OR_RETURN(const std::string_view text, StringAt(stored.path));
    ASSIGN_OR_RETURN(VirtualPath path, VirtualPath::Parse(text));
    if (path.str() != text)
      return ContentError("invalid-path", Cat("the path ", text, " is not in NFC"));
    ASSIGN_OR_RETURN(std::string descriptor_path, FilePathAt(stored.descriptor_path));
    const auto type = static_cast<AssetType>(stored.type - kTypeBias);
    if (!IsTypeNumber(type))
      return ContentError("index-entry", Cat(text, " has the unknown asset type ", stored.type));
    if (stored.key.empty()) return ContentError("index-entry", Cat(text, " has no key"));
    if (!keys_.insert(stored.key).second)
      return ContentError("index-duplicate",
                          Cat("the key ", stored.key.ToString(), " is listed twice"));
    if (!paths_.insert(text).second)
      return ContentError("index-duplicate", Cat(text, " is listed twice"));
    return IndexEntry{stored.key,   std::move(descriptor_path), std::move(path), type, stored.size,
                      stored.digest};
  }

  absl::StatusOr<FileRecord> ReadFile(std::string_view bytes) {
    const StoredFile stored = *Deserialize<StoredFile>(bytes);
    const int kind = static_cast<int>(stored.kind);
    if (kind < 1 || kind > 4)
      return ContentError("index-file-kind", Cat("file kind ", kind, " is unknown"));
    if (!kinds_.insert(kind).second)
      return ContentError("index-duplicate", Cat("file kind ", kind, " is listed twice"));
    ASSIGN_OR_RETURN(std::string path, FilePathAt(stored.path));
    return FileRecord{stored.kind, std::move(path), stored.size, stored.digest};
  }

 private:
  absl::StatusOr<std::string_view> StringAt(uint32_t offset) const {
    constexpr size_t kLongest = 4096;
    const std::string_view rest = offset < strings_.size() ? strings_.substr(offset, kLongest) : "";
    const size_t size = rest.find('\0');
    if (size == 0 || size == std::string_view::npos)
      return ContentError(
          "index-string",
          Cat("string offset ", offset, " names no NUL-ended path of under ", kLongest, " bytes"));
    return rest.substr(0, size);
  }

  absl::StatusOr<std::string> FilePathAt(uint32_t offset) {
    ASSIGN_OR_RETURN(const std::string_view path, StringAt(offset));
    RETURN_IF_ERROR(CheckRelativePath(path));
    if (!paths_.insert(path).second)
      return ContentError("index-duplicate", Cat("the file ", path, " is listed twice"));
    return std::string(path);
  }

  std::string_view strings_;
  std::set<AssetKey> keys_;
  std::set<std::string_view> paths_;
  std::set<int> kinds_;
};

}  // namespace

ResourceFile TableFile(ResourceKind kind) {
  return kind == ResourceKind::kBuffer ? ResourceFile::kBuffersTable : ResourceFile::kTexturesTable;
}
ResourceFile DataFile(ResourceKind kind) {
  return kind == ResourceKind::kBuffer ? ResourceFile::kBuffersData : ResourceFile::kTexturesData;
}

const FileRecord* ContainerIndex::Find(ResourceFile kind) const {
  for (const FileRecord& file : files) {
    if (file.kind == kind) return &file;
  }
  return nullptr;
}

std::string EncodeIndexHeader(const IndexHeader& header) {
  return Cat(kMagic, Serialize(header, Reserved<16>{}));
}

std::string EncodeEntryStrings(const IndexEntry& entry) {
  return entry.descriptor_path + '\0' + entry.path.str() + '\0';
}

std::string EncodeIndexEntry(const IndexEntry& entry, uint32_t strings_at) {
  return Serialize(StoredEntry{entry.key, strings_at,
                               static_cast<uint32_t>(strings_at + entry.descriptor_path.size() + 1),
                               static_cast<uint8_t>(kTypeBias + static_cast<uint8_t>(entry.type)),
                               entry.size, entry.digest});
}

std::string EncodeFileStrings(const std::vector<FileRecord>& files) {
  std::string strings(1, '\0');
  for (const FileRecord& file : files) strings += file.path + '\0';
  return strings;
}

std::string EncodeFileRecords(const std::vector<FileRecord>& files) {
  ByteWriter writer;
  uint32_t path_at = 1;
  for (const FileRecord& file : files) {
    writer(StoredFile{file.kind, path_at, file.size, file.digest});
    path_at += file.path.size() + 1;
  }
  return writer.Take();
}

std::string EncodeIndex(const ContainerIndex& index) {
  std::string strings = EncodeFileStrings(index.files);
  std::string entries;
  for (const IndexEntry& entry : index.entries) {
    entries += EncodeIndexEntry(entry, strings.size());
    strings += EncodeEntryStrings(entry);
  }
  IndexHeader header{.content_version = index.content_version,
                     .strings_size = strings.size(),
                     .entry_count = static_cast<uint32_t>(index.entries.size()),
                     .file_count = static_cast<uint32_t>(index.files.size())};
  header.entries_offset = AlignUp(kIndexHeaderSize + strings.size(), 8);
  header.files_offset = AlignUp(header.entries_offset + entries.size(), 8);
  ByteWriter writer;
  writer.Raw(EncodeIndexHeader(header));
  writer.Raw(strings);
  writer.PadTo(header.entries_offset);
  writer.Raw(entries);
  writer.PadTo(header.files_offset);
  writer.Raw(EncodeFileRecords(index.files));
  return writer.Take();
}

ContainerIndex DecodeIndex(std::string_view bytes, Diagnostics& faults) {
  ContainerIndex index;
  const auto passes = [&](const absl::Status& status) {
    if (!status.ok()) faults.push_back(ToDiagnostic(status, kIndexFileName));
    return status.ok();
  };
  if (bytes.size() < kIndexHeaderSize || !bytes.starts_with(kMagic)) {
    passes(ContentError("index-header", "the file does not start with an 80-byte OXLCIDX header"));
    return index;
  }
  IndexHeader header;
  ByteReader(bytes.substr(kMagic.size()))(header);
  index.version = header.version;
  index.content_version = header.content_version;
  if (!passes(CheckHeader(header, bytes))) return index;

  RecordReader reader(bytes.substr(header.strings_offset, header.strings_size));
  for (uint64_t i = 0; i < header.entry_count; ++i) {
    auto entry = reader.ReadEntry(
        bytes.substr(header.entries_offset + i * kIndexEntrySize, kIndexEntrySize));
    if (passes(entry.status())) index.entries.push_back(*std::move(entry));
  }
  for (uint64_t i = 0; i < header.file_count; ++i) {
    auto file =
        reader.ReadFile(bytes.substr(header.files_offset + i * kFileRecordSize, kFileRecordSize));
    if (passes(file.status())) index.files.push_back(*std::move(file));
  }
  for (const ResourceKind kind : kResourceKinds) {
    if ((index.Find(TableFile(kind)) == nullptr) != (index.Find(DataFile(kind)) == nullptr)) {
      passes(ContentError("index-file-kind",
                          Cat(TablePath(kind), " and its data file are not listed together")));
    }
  }
  return index;
}

}  // namespace content
