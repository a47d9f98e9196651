#include "format/pak_layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "format/unknown_types.h"

namespace content {
namespace {

constexpr std::string_view kBrowseMagic = "OXPAKBIX";
constexpr uint16_t kPakContentVersion = 1;
constexpr uint64_t kDirectoryEntrySize = 64;
constexpr uint64_t kBrowseHeaderSize = 24;
constexpr uint64_t kBrowseEntrySize = 24;
constexpr uint8_t kPakTypeBias = 128;

struct DirectoryEntry {
  AssetKey key;
  uint8_t type = 0;
  uint64_t own_offset = 0;
  uint64_t offset = 0;
  uint32_t size = 0;

  void Fields(auto& f) {
    Reserved<27> tail;
    f(key, type, own_offset, offset, size, tail);
  }
};

struct StoredTable {
  uint64_t offset = 0;
  uint32_t count = 0;
  uint32_t row_size = 0;

  void Fields(auto& f) { f(offset, count, row_size); }
};

struct Footer {
  PakRange directory;
  uint64_t asset_count = 0;
  PerKind<PakRange> regions;
  PerKind<StoredTable> tables;
  PakRange browse;
  uint32_t crc = 0;

  void Fields(auto& f) {
    Reserved<16> audio;
    Reserved<108> tail;
    f(directory, asset_count, regions[ResourceKind::kTexture], regions[ResourceKind::kBuffer],
      audio, tables[ResourceKind::kTexture], tables[ResourceKind::kBuffer], audio, browse, tail,
      crc);
  }
};

PakRange RangeOf(const StoredTable& table) {
  return {table.offset, uint64_t{table.count} * table.row_size};
}

bool LiesInBody(const PakRange& range, uint64_t file_size) {
  return (range.size == 0 || range.offset >= kPakHeaderSize) &&
         Fits(range.offset, range.size, file_size - kPakFooterSize);
}

absl::Status CheckFooter(const Footer& footer, uint64_t file_size) {
  std::vector<PakRange> sections = {footer.directory, footer.browse};
  for (const ResourceKind kind : kResourceKinds) {
    if (footer.tables[kind].count != 0 && footer.tables[kind].row_size != RowSize(kind))
      return ContentError("pak-layout",
                          "a table's rows are not of the size that this reader knows");
    sections.insert(sections.end(), {footer.regions[kind], RangeOf(footer.tables[kind])});
  }
  if (footer.directory.size % kDirectoryEntrySize != 0 ||
      footer.directory.size / kDirectoryEntrySize != footer.asset_count)
    return ContentError("pak-layout", "the directory's size is not that of its count of assets");
  std::sort(sections.begin(), sections.end(),
            [](const PakRange& a, const PakRange& b) { return a.offset < b.offset; });
  uint64_t end = 0;
  for (const PakRange& section : sections) {
    if (!LiesInBody(section, file_size) || (section.size != 0 && section.offset < end))
      return ContentError("pak-layout", "a section lies outside the file, or overlaps another");
    end = std::max(end, section.size == 0 ? 0 : section.offset + section.size);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::map<AssetKey, VirtualPath>> ReadBrowseIndex(std::string_view bytes) {
  std::map<AssetKey, VirtualPath> paths;
  if (bytes.empty()) return paths;
  if (bytes.size() < kBrowseHeaderSize || !bytes.starts_with(kBrowseMagic) ||
      LoadAt<uint32_t>(bytes, 8) != 1)
    return ContentError("pak-browse",
                        "the browse index does not start with an OXPAKBIX header of version 1");
  const uint64_t strings_at = kBrowseHeaderSize + LoadAt<uint32_t>(bytes, 12) * kBrowseEntrySize;
  if (!Fits(strings_at, LoadAt<uint32_t>(bytes, 16), bytes.size()))
    return ContentError("pak-browse", "the browse index runs past its section");
  const std::string_view strings = bytes.substr(strings_at, LoadAt<uint32_t>(bytes, 16));
  std::set<std::string_view> seen;
  for (uint64_t at = kBrowseHeaderSize; at < strings_at; at += kBrowseEntrySize) {
    constexpr uint32_t kLongestPath = 4096;
    const auto offset = LoadAt<uint32_t>(bytes, at + 16);
    const auto size = LoadAt<uint32_t>(bytes, at + 20);
    if (size >= kLongestPath || !Fits(offset, size, strings.size()))
      return ContentError("pak-browse",
                          "a path lies outside the browse index's strings, or is too long");
    const std::string_view text = strings.substr(offset, size);
    ASSIGN_OR_RETURN(VirtualPath path, VirtualPath::Parse(text));
    if (path.str() != text)
      return ContentError("invalid-path", Cat("the path ", text, " is not in NFC"));
    if (!seen.insert(text).second ||
        !paths.emplace(LoadAt<AssetKey>(bytes, at), std::move(path)).second)
      return ContentError("index-duplicate", Cat(text, ", or its key, is listed twice"));
  }
  return paths;
}

absl::StatusOr<PakEntry> ReadDirectoryEntry(std::string_view bytes, uint64_t at,
                                            uint64_t file_size) {
  const DirectoryEntry stored =
      Deserialize<DirectoryEntry>(bytes.substr(0, kDirectoryEntrySize)).value_or(DirectoryEntry{});
  const PakEntry entry{stored.key,
                       {},
                       static_cast<AssetType>(stored.type - kPakTypeBias),
                       {stored.offset, stored.size}};
  if (stored.key.empty() || !IsTypeNumber(entry.type))
    return ContentError("index-entry", Cat("the entry at offset ", at,
                                           " has no key, or the unknown asset type ", stored.type));
  if (stored.own_offset != at || !LiesInBody(entry.descriptor, file_size))
    return ContentError("pak-layout",
                        Cat("the entry of ", stored.key.ToString(),
                            " has the wrong offset, or its descriptor lies outside the file"));
  return entry;
}

absl::Status ReadFrame(const ByteSource& file, PakLayout& layout, Footer& footer) {
  ASSIGN_OR_RETURN(const Bytes header, file.Read(0, std::min(file.size(), kPakHeaderSize)));
  if (header.size() < kPakHeaderSize || !header.view().starts_with(kPakMagic))
    return ContentError("pak-header", "the file does not start with a 64-byte OXPAK header");
  layout.version = LoadAt<uint16_t>(header.view(), kPakMagic.size());
  if (layout.version != kPakVersion)
    return ContentError("pak-version", "this reader knows only pak versions 1 and 2");
  const uint64_t footer_size = std::min(file.size() - kPakHeaderSize, kPakFooterSize);
  ASSIGN_OR_RETURN(const Bytes end, file.Read(file.size() - footer_size, footer_size));
  if (end.size() < kPakFooterSize || !end.view().ends_with(kPakEndMagic))
    return ContentError("pak-footer",
                        "the file does not end with an OXPAKEND footer; it may be cut off");
  ByteReader(end.view())(footer);
  layout.crc = footer.crc;
  return CheckFooter(footer, file.size());
}

}  // namespace

std::string EncodePakHeader() {
  return Cat(kPakMagic, Serialize(kPakVersion, kPakContentVersion, Reserved<52>{}));
}

std::string EncodePakTail(const PakLayout& layout, uint64_t size) {
  ByteWriter writer;
  ByteWriter browse;
  std::string strings;
  for (const PakEntry& entry : layout.entries) {
    writer(DirectoryEntry{entry.key,
                          static_cast<uint8_t>(kPakTypeBias + static_cast<uint8_t>(entry.type)),
                          size + writer.size(), entry.descriptor.offset,
                          static_cast<uint32_t>(entry.descriptor.size)});
    browse(entry.key, static_cast<uint32_t>(strings.size()),
           static_cast<uint32_t>(entry.path.str().size()));
    strings += entry.path.str();
  }
  Footer footer{.directory = {size, writer.size()},
                .asset_count = layout.entries.size(),
                .regions = layout.regions,
                .crc = layout.crc};
  for (const ResourceKind kind : kResourceKinds)
    footer.tables[kind] = {layout.tables[kind].offset,
                           static_cast<uint32_t>(layout.tables[kind].size / RowSize(kind)),
                           static_cast<uint32_t>(RowSize(kind))};
  footer.browse = {size + writer.size(), kBrowseHeaderSize + browse.size() + strings.size()};
  writer.Raw(kBrowseMagic);
  writer(uint32_t{1}, static_cast<uint32_t>(layout.entries.size()),
         static_cast<uint32_t>(strings.size()), Reserved<4>{});
  writer.Raw(browse.Take());
  writer.Raw(strings);
  writer(footer);
  writer.Raw(kPakEndMagic);
  return writer.Take();
}

PakLayout DecodePak(const ByteSource& file, Diagnostics& faults) {
  const auto passes = [&](const absl::Status& status) {
    if (!status.ok()) faults.push_back(ToDiagnostic(status));
    return status.ok();
  };
  PakLayout layout;
  Footer footer;
  if (!passes(ReadFrame(file, layout, footer))) return layout;
  const absl::StatusOr<Bytes> browse = file.Read(footer.browse.offset, footer.browse.size);
  const absl::StatusOr<Bytes> directory = file.Read(footer.directory.offset, footer.directory.size);
  if (!passes(browse.status()) || !passes(directory.status())) return layout;
  layout.regions = footer.regions;
  for (const ResourceKind kind : kResourceKinds) layout.tables[kind] = RangeOf(footer.tables[kind]);
  absl::StatusOr<std::map<AssetKey, VirtualPath>> browsed = ReadBrowseIndex(browse->view());
  std::map<AssetKey, VirtualPath> paths =
      passes(browsed.status()) ? *std::move(browsed) : std::map<AssetKey, VirtualPath>();
  std::set<AssetKey> keys;
  for (uint64_t i = 0; i < footer.asset_count; ++i) {
    absl::StatusOr<PakEntry> entry =
        ReadDirectoryEntry(directory->view().substr(i * kDirectoryEntrySize),
                           footer.directory.offset + i * kDirectoryEntrySize, file.size());
    if (entry.ok() && !keys.insert(entry->key).second)
      entry = ContentError("index-duplicate",
                           Cat("the key ", entry->key.ToString(), " is listed twice"));
    if (!passes(entry.status())) continue;
    auto named = paths.extract(entry->key);
    entry->path = named ? std::move(named.mapped())
                        : VirtualPath::Trusted("/Unnamed/" + entry->key.ToString());
    layout.entries.push_back(*std::move(entry));
  }
  if (!paths.empty())
    passes(ContentError("pak-browse", Cat(paths.begin()->second.str(),
                                          " is in the browse index, and not in the directory")));
  return layout;
}

}  // namespace content
