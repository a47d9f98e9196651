// The frame of a pak of version 1: header, directory, browse index and footer. See docs/formats.md.

#ifndef CONTENT_FORMAT_PAK_LAYOUT_H_
#define CONTENT_FORMAT_PAK_LAYOUT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_source.h"
#include "base/diagnostic.h"
#include "format/blob.h"

namespace content {

inline constexpr uint16_t kPakVersion = 1;
inline constexpr uint64_t kPakHeaderSize = 64;
inline constexpr uint64_t kPakFooterSize = 256;
inline constexpr uint64_t kPakCrcFromEnd = 12;
inline constexpr std::string_view kPakMagic("OXPAK\0\0\0", 8);
inline constexpr std::string_view kPakEndMagic = "OXPAKEND";

struct PakRange {
  uint64_t offset = 0;
  uint64_t size = 0;

  void Fields(auto& f) { f(offset, size); }
};

struct PakEntry {
  AssetKey key;
  VirtualPath path;  // With no browse index, /Unnamed/ and the key.
  AssetType type = AssetType::kNone;
  PakRange descriptor;
};

struct PakLayout {
  std::optional<uint16_t> version;  // As read; empty when the file is no pak at all.
  PerKind<PakRange> regions;
  PerKind<PakRange> tables;
  std::vector<PakEntry> entries;
  uint32_t crc = 0;  // Zero means not recorded.
};

std::string EncodePakHeader();
// The directory, the browse index and the footer, for a file that has `size` bytes before them.
std::string EncodePakTail(const PakLayout& layout, uint64_t size);

// Adds every fault found to `faults`, and returns what has none. Every range returned lies within
// the file. Safe on any input.
PakLayout DecodePak(const ByteSource& file, Diagnostics& faults);

}  // namespace content

#endif  // CONTENT_FORMAT_PAK_LAYOUT_H_
