// The frame of a pak of version 2: header, directory and footer. See docs/formats.md.

#ifndef CONTENT_FORMAT_PAK_DIRECTORY_H_
#define CONTENT_FORMAT_PAK_DIRECTORY_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/hash.h"
#include "format/blob.h"
#include "format/pak_block.h"
#include "format/pak_layout.h"

namespace content {

inline constexpr uint16_t kBlockPakVersion = 2;

// Bytes that start in one block, and go on through the next ones in the list.
struct PakPlace {
  uint32_t block = 0;
  uint32_t offset = 0;

  void Fields(auto& f) { f(block, offset); }
};

struct PakAsset {
  VirtualPath path;
  AssetType type = AssetType::kNone;
  uint32_t size = 0;
  PakPlace descriptor;
  // The numbers of its rows. The stored descriptor has zeros, so renumbering changes no block.
  std::vector<uint32_t> rows;

  void Fields(auto& f) { f(path, type, size, descriptor, rows); }
};

struct NeededAsset {
  VirtualPath path;
  AssetType type = AssetType::kNone;

  void Fields(auto& f) { f(path, type); }
};

// What a pak asks of the stack below it.
struct LayerRecord {
  enum class Kind : uint8_t {
    kWhole,  // Nothing.
    kPatch,  // To have the digest `before`.
    kAddOn,  // To have `needs`. A DLC or a mod.
  };

  Kind kind = Kind::kWhole;
  Hash128 before;
  Hash128 after;
  std::vector<VirtualPath> removed;
  std::vector<NeededAsset> needs;

  void Fields(auto& f) { f(kind, before, after, removed, needs); }
};

struct PakDirectory {
  Hash128 digest;  // Of its own assets.
  LayerRecord layer;
  std::vector<PakAsset> assets;  // In path order.
  PerKind<std::string> tables;   // Each row's offset is 0.
  PerKind<std::vector<PakPlace>> payloads;
  std::vector<PakBlock> blocks;
  uint64_t unused_hash = 0;  // Of the bytes that UnusedRanges gives.

  void Fields(auto& f) { f(digest, layer, assets, tables, payloads, blocks, unused_hash); }
};

bool IsBlockPak(const ByteSource& file);
std::string EncodeBlockPakHeader();
// The directory and the footer, which follow the last block.
std::string EncodeBlockPakEnd(const PakDirectory& directory);

// Safe on any input, and reads no block. Blocks and places are checked when they are read. Sets
// `body_size` to where the directory starts.
absl::StatusOr<PakDirectory> DecodeBlockPak(const ByteSource& file, uint64_t& body_size);

// What lies between the header and `end` and is in no block or padding, in order.
std::vector<PakRange> UnusedRanges(std::vector<PakBlock> blocks, uint64_t end);

}  // namespace content

#endif  // CONTENT_FORMAT_PAK_DIRECTORY_H_
