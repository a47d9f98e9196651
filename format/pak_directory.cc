#include "format/pak_directory.h"

#include <algorithm>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "format/unknown_types.h"

namespace content {
namespace {

constexpr size_t kFooterSize = 24;
// So a small file cannot ask for much memory. A directory that would shrink more is stored plainly.
constexpr uint64_t kMostShrinkage = 64;

absl::Status CheckPath(const VirtualPath& path) {
  ASSIGN_OR_RETURN(const VirtualPath parsed, VirtualPath::Parse(path.str()));
  return parsed == path
             ? absl::OkStatus()
             : ContentError("invalid-path", Cat("the path ", path.str(), " is not in NFC"));
}

absl::Status CheckNames(const PakDirectory& directory) {
  const VirtualPath* last = nullptr;
  for (const PakAsset& asset : directory.assets) {
    RETURN_IF_ERROR(CheckPath(asset.path));
    if (last != nullptr && !(*last < asset.path))
      return ContentError("index-duplicate", Cat(asset.path.str(), " is repeated or out of order"));
    if (!IsTypeNumber(asset.type))
      return ContentError("index-entry", Cat(asset.path.str(), " has no asset type"));
    last = &asset.path;
  }
  for (const VirtualPath& path : directory.layer.removed) RETURN_IF_ERROR(CheckPath(path));
  for (const NeededAsset& need : directory.layer.needs) RETURN_IF_ERROR(CheckPath(need.path));
  return absl::OkStatus();
}

absl::Status CheckDirectory(const PakDirectory& directory, uint64_t body_size) {
  const LayerRecord& layer = directory.layer;
  if (layer.kind > LayerRecord::Kind::kAddOn ||
      (layer.kind != LayerRecord::Kind::kPatch && !layer.removed.empty()))
    return ContentError("pak-layout", "it is a kind of layer that this reader does not know");
  for (const ResourceKind kind : kResourceKinds) {
    if (directory.tables[kind].size() != directory.payloads[kind].size() * RowSize(kind))
      return ContentError("table-size", "a table has not one row for each payload");
  }
  uint64_t stored = 0;
  for (const PakBlock& block : directory.blocks) stored += block.stored_size;
  if (stored > body_size) return ContentError("pak-layout", "its blocks do not fit in the file");
  return CheckNames(directory);
}

}  // namespace

bool IsBlockPak(const ByteSource& file) {
  const std::string start = Cat(kPakMagic, Serialize(kBlockPakVersion));
  return file.size() >= start.size() &&
         file.Read(0, start.size()).value_or(Bytes()).view() == start;
}

std::string EncodeBlockPakHeader() {
  return Cat(kPakMagic, Serialize(kBlockPakVersion, uint16_t{1}, Reserved<52>{}));
}

std::string EncodeBlockPakEnd(const PakDirectory& directory) {
  const std::string plain = Serialize(directory);
  std::string end = Compress(plain);
  if (end.size() >= plain.size() || end.size() * kMostShrinkage < plain.size()) end = plain;
  end += Serialize(static_cast<uint32_t>(end.size()), static_cast<uint32_t>(plain.size()));
  return Cat(end, Serialize(HashBytes64(end)), kPakEndMagic);
}

absl::StatusOr<PakDirectory> DecodeBlockPak(const ByteSource& file, uint64_t& body_size) {
  ASSIGN_OR_RETURN(const Bytes header, file.Read(0, std::min(file.size(), kPakHeaderSize)));
  if (header.view() != EncodeBlockPakHeader())
    return ContentError("pak-header", "the file does not start with a 64-byte OXPAK header");
  const uint64_t end = file.size() - std::min<uint64_t>(file.size() - kPakHeaderSize, kFooterSize);
  ASSIGN_OR_RETURN(const Bytes footer, file.Read(end, file.size() - end));
  if (footer.size() < kFooterSize || !footer.view().ends_with(kPakEndMagic))
    return ContentError("pak-footer",
                        "the file does not end with an OXPAKEND footer; it may be cut off");
  const auto stored_size = LoadAt<uint32_t>(footer.view(), 0);
  const auto size = LoadAt<uint32_t>(footer.view(), 4);
  const absl::Status damaged =
      ContentError("pak-directory",
                   "the directory is damaged: it does not have the hash that the footer records");
  if (stored_size > end - kPakHeaderSize) return damaged;
  body_size = end - stored_size;
  ASSIGN_OR_RETURN(const Bytes hashed, file.Read(body_size, stored_size + uint64_t{8}));
  if (HashBytes64(hashed.view()) != LoadAt<uint64_t>(footer.view(), 8)) return damaged;

  std::string_view plain = hashed.view().substr(0, stored_size);
  std::string expanded;
  if (size != stored_size) {
    if (size <= stored_size * kMostShrinkage) expanded.resize(size);
    if (expanded.empty() || !Expand(plain, expanded.data(), size))
      return ContentError("pak-directory", "the directory does not hold the size that it claims");
    plain = expanded;
  }
  std::optional<PakDirectory> directory = Deserialize<PakDirectory>(plain);
  if (!directory) return ContentError("pak-directory", "the directory does not decode");
  RETURN_IF_ERROR(CheckDirectory(*directory, body_size - kPakHeaderSize));
  return *std::move(directory);
}

std::vector<PakRange> UnusedRanges(std::vector<PakBlock> blocks, uint64_t end) {
  blocks.push_back({.offset = end});
  std::sort(blocks.begin(), blocks.end(),
            [](const PakBlock& a, const PakBlock& b) { return a.offset < b.offset; });
  std::vector<PakRange> unused;
  uint64_t at = kPakHeaderSize;
  for (const PakBlock& block : blocks) {
    const uint64_t start = block.offset - block.padding;
    if (start > at) unused.push_back({at, start - at});
    at = std::max(at, block.offset + block.stored_size);
  }
  return unused;
}

}  // namespace content
