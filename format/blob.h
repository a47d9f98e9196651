// The frame around every descriptor, and the references that every descriptor makes. Closure,
// renumbering and digests need only this file. All decoders in format/ are safe on any input, and
// fail with a ContentError that names the broken rule.

#ifndef CONTENT_FORMAT_BLOB_H_
#define CONTENT_FORMAT_BLOB_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/identifiers.h"
#include "format/resource_table.h"

namespace content {

enum class AssetType : uint8_t {
  kNone = 0,
  kTexture = 1,
  kMesh = 2,
  kMaterialTemplate = 3,
  kMaterialInstance = 7,
  kModel = 9,
  kModelNodes = 64,
  kSkeleton = 65,
  kClip = 66,
  kScene = 67,
  kRaw = 68,
  kData = 69,
  kSprites = 70,
  kCompressedClip = 71,
};

// "" for a number that is no type.
std::string_view AssetTypeName(AssetType type);

inline bool IsMaterial(AssetType type) {
  return type == AssetType::kMaterialTemplate || type == AssetType::kMaterialInstance;
}

inline bool IsClip(AssetType type) {
  return type == AssetType::kClip || type == AssetType::kCompressedClip;
}

struct AssetHandle {
  AssetKey key;
  AssetType type = AssetType::kNone;

  auto operator<=>(const AssetHandle&) const = default;
  void Fields(auto& f) { f(key, type); }
};

// What a descriptor uses. Its body names these by position.
struct References {
  std::vector<AssetHandle> handles;
  std::vector<RowId> rows;
  // Positions of the handles that are shipped with it, but not loaded with it.
  std::vector<uint32_t> weak;

  bool operator==(const References&) const = default;
  void Fields(auto& f) { f(handles, rows, weak); }
};

// A position in References that stands for none.
inline constexpr uint32_t kNoReference = UINT32_MAX;

inline constexpr size_t kBlobHeaderSize = 16;

struct Blob {
  AssetType type = AssetType::kNone;
  std::string_view description;
  std::string_view data;
  uint16_t revision = 0;  // How far its version is past the first that its type had.
};

std::string EncodeBlob(const Blob& blob);

// Checks the header: magic, type, version, flags and sizes. The views point into `bytes`.
absl::StatusOr<Blob> DecodeBlob(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_BLOB_H_
