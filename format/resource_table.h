// The rows of buffers.table and textures.table. A table is only rows; see docs/formats.md.

#ifndef CONTENT_FORMAT_RESOURCE_TABLE_H_
#define CONTENT_FORMAT_RESOURCE_TABLE_H_

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace content {

enum class ResourceKind : uint32_t { kBuffer = 0, kTexture = 1 };
inline constexpr std::array kResourceKinds = {ResourceKind::kBuffer, ResourceKind::kTexture};

// One T for each kind of resource.
template <class T>
struct PerKind {
  std::array<T, 2> values{};

  T& operator[](ResourceKind kind) { return values[static_cast<size_t>(kind)]; }
  const T& operator[](ResourceKind kind) const { return values[static_cast<size_t>(kind)]; }
  void Fields(auto& f) { f(values); }
};

struct RowId {
  ResourceKind kind = ResourceKind::kBuffer;
  uint32_t index = 0;

  std::string ToString() const;

  auto operator<=>(const RowId&) const = default;
  void Fields(auto& f) { f(kind, index); }
};

enum class BufferUsage : uint32_t { kNone = 0, kVertex = 1, kIndex = 2, kStorage = 8 };

enum class TextureFormat : uint8_t {
  kNone = 0,
  kR8 = 3,
  kRgba8 = 30,
  kRgba8Srgb = 31,
  kRgba16F = 39,
  kBc1 = 50,
  kBc1Srgb = 51,
  kBc3 = 54,
  kBc3Srgb = 55,
  kBc4 = 56,  // Opaque grey: sample it as RRR1.
  kBc5 = 58,  // The X and Y of a unit normal whose Z is not negative.
  kBc7 = 62,
  kBc7Srgb = 63,
  // A whole file, as the artist gave it.
  kKtx2File = 128,
  kDdsFile = 129,
  // Low dynamic range.
  kAstc4x4 = 130,
  kAstc4x4Srgb = 131,
  kAstc6x6 = 132,
  kAstc6x6Srgb = 133,
  kAstc8x8 = 134,
  kAstc8x8Srgb = 135,
  kR16 = 7,  // Grey, like kR8.
  kRgba16 = 37,
  kRgb9e5 = 49,
  kBc2 = 52,
  kBc2Srgb = 53,
  kBc6h = 60,  // Unsigned.
};

inline constexpr uint32_t kMaxTextureSide = 16384;

// "" for a number that is no format.
std::string_view TextureFormatName(TextureFormat format);

bool IsSrgb(TextureFormat format);
bool IsAstc(TextureFormat format);

// In texels; 1 for a format without blocks.
uint32_t BlockSide(TextureFormat format);

// The bytes of one mip; 0 for a whole-file or unknown format.
uint64_t MipSize(TextureFormat format, uint32_t width, uint32_t height);

// A row of either table.
struct ResourceRow {
  ResourceKind kind = ResourceKind::kBuffer;
  uint64_t offset = 0;
  uint32_t size = 0;
  uint64_t hash = 0;  // XXH3-64 of the payload; zero means not recorded.

  // Buffers.
  BufferUsage usage = BufferUsage::kNone;
  uint32_t stride = 0;

  // Textures.
  uint32_t width = 0;
  uint32_t height = 0;
  uint16_t layers = 0;
  uint16_t mips = 0;
  TextureFormat format = TextureFormat::kNone;

  bool operator==(const ResourceRow&) const = default;
  void Fields(auto& f) {
    f(kind, offset, size, hash, usage, stride, width, height, layers, mips, format);
  }
};

// A row, without its offset, and the bytes that it describes.
struct Payload {
  ResourceRow row;
  std::string bytes;

  // Fills in the row's size and hash. The bytes must be fewer than 4 GiB.
  static Payload Of(ResourceRow row, std::string bytes);
};

size_t RowSize(ResourceKind kind);
uint64_t PayloadAlignment(ResourceKind kind);

// Relative to a loose root.
std::string TablePath(ResourceKind kind);
std::string DataPath(ResourceKind kind);

// Row 0: nothing for buffers, and the fallback for textures.
const Payload& RowZero(ResourceKind kind);

std::string EncodeRow(const ResourceRow& row);

// What makes two rows the same: every field but the offset.
std::string RowIdentity(ResourceRow row);

// Checks every rule that needs no other file.
absl::StatusOr<ResourceRow> DecodeRow(ResourceKind kind, std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_RESOURCE_TABLE_H_
