#include "format/resource_table.h"

#include <algorithm>
#include <bit>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

constexpr uint8_t kTexture2D = 3;
constexpr uint16_t kTextureAlignment = 256;

struct FormatInfo {
  TextureFormat format;
  std::string_view name;
  uint32_t block_side;
  uint32_t block_bytes;
};

constexpr FormatInfo kFormats[] = {
    {TextureFormat::kR8, "r8", 1, 1},
    {TextureFormat::kRgba8, "rgba8", 1, 4},
    {TextureFormat::kRgba8Srgb, "rgba8-srgb", 1, 4},
    {TextureFormat::kRgba16F, "rgba16f", 1, 8},
    {TextureFormat::kR16, "r16", 1, 2},
    {TextureFormat::kRgba16, "rgba16", 1, 8},
    {TextureFormat::kRgb9e5, "rgb9e5", 1, 4},
    {TextureFormat::kBc2, "bc2", 4, 16},
    {TextureFormat::kBc2Srgb, "bc2-srgb", 4, 16},
    {TextureFormat::kBc6h, "bc6h", 4, 16},
    {TextureFormat::kBc1, "bc1", 4, 8},
    {TextureFormat::kBc1Srgb, "bc1-srgb", 4, 8},
    {TextureFormat::kBc3, "bc3", 4, 16},
    {TextureFormat::kBc3Srgb, "bc3-srgb", 4, 16},
    {TextureFormat::kBc4, "bc4", 4, 8},
    {TextureFormat::kBc5, "bc5", 4, 16},
    {TextureFormat::kBc7, "bc7", 4, 16},
    {TextureFormat::kBc7Srgb, "bc7-srgb", 4, 16},
    {TextureFormat::kKtx2File, "ktx2", 1, 0},
    {TextureFormat::kDdsFile, "dds", 1, 0},
    {TextureFormat::kAstc4x4, "astc4x4", 4, 16},
    {TextureFormat::kAstc4x4Srgb, "astc4x4-srgb", 4, 16},
    {TextureFormat::kAstc6x6, "astc6x6", 6, 16},
    {TextureFormat::kAstc6x6Srgb, "astc6x6-srgb", 6, 16},
    {TextureFormat::kAstc8x8, "astc8x8", 8, 16},
    {TextureFormat::kAstc8x8Srgb, "astc8x8-srgb", 8, 16},
};

FormatInfo InfoOf(TextureFormat format) {
  for (const FormatInfo& info : kFormats) {
    if (info.format == format) return info;
  }
  return {format, "", 1, 0};
}

// The fields of a texture row that have one allowed value.
struct FixedFields {
  uint8_t type = kTexture2D;
  uint8_t compression = 0;
  uint16_t depth = 1;
  uint16_t alignment = kTextureAlignment;
  uint8_t element_format = 0;

  bool operator==(const FixedFields&) const = default;
};

void RowFields(auto& f, ResourceRow& row, FixedFields& fixed) {
  if (row.kind == ResourceKind::kBuffer) {
    Reserved<3> padding;
    f(row.offset, row.size, row.usage, row.stride, fixed.element_format, row.hash, padding);
  } else {
    Reserved<1> padding;
    f(row.offset, row.size, fixed.type, fixed.compression, row.width, row.height, fixed.depth,
      row.layers, row.mips, row.format, fixed.alignment, row.hash, padding);
  }
}

const char* BrokenBufferRule(const ResourceRow& row) {
  if (row == ResourceRow{}) return nullptr;
  if (row.usage != BufferUsage::kVertex && row.usage != BufferUsage::kIndex &&
      row.usage != BufferUsage::kStorage)
    return "its usage is not vertex, index or storage";
  if (row.stride != 0 && row.size % row.stride != 0)
    return "its size is not a multiple of its stride";
  return nullptr;
}

const char* BrokenTextureRule(const ResourceRow& row) {
  const uint32_t side = std::max(row.width, row.height);
  if (row.width == 0 || row.height == 0 || row.layers == 0 || row.mips == 0)
    return "a side, the layer count or the mip count is zero";
  if (side > kMaxTextureSide) return "a side is past the limit of 16384";
  if (row.mips > std::bit_width(side)) return "it has more mips than its size allows";
  if (TextureFormatName(row.format).empty()) return "its format is unknown";
  return nullptr;
}

Payload MakeFallbackTexture() {
  constexpr uint32_t kSide = 8;
  std::string texels;
  for (uint32_t y = 0; y < kSide; ++y) {
    for (uint32_t x = 0; x < kSide; ++x) {
      const char bright = (x < kSide / 2) == (y < kSide / 2) ? '\xFF' : '\0';
      texels += {bright, '\0', bright, '\xFF'};
    }
  }
  return Payload::Of({.kind = ResourceKind::kTexture,
                      .width = kSide,
                      .height = kSide,
                      .layers = 1,
                      .mips = 1,
                      .format = TextureFormat::kRgba8Srgb},
                     texels);
}

std::string_view KindName(ResourceKind kind) {
  return kind == ResourceKind::kBuffer ? "buffer" : "texture";
}

}  // namespace

std::string RowId::ToString() const { return Cat(KindName(kind), " row ", index); }

std::string_view TextureFormatName(TextureFormat format) { return InfoOf(format).name; }

bool IsSrgb(TextureFormat format) { return InfoOf(format).name.ends_with("-srgb"); }
bool IsAstc(TextureFormat format) { return InfoOf(format).name.starts_with("astc"); }
uint32_t BlockSide(TextureFormat format) { return InfoOf(format).block_side; }

uint64_t MipSize(TextureFormat format, uint32_t width, uint32_t height) {
  const FormatInfo info = InfoOf(format);
  const auto blocks = [&](uint32_t side) {
    return AlignUp(side, info.block_side) / info.block_side;
  };
  return blocks(width) * blocks(height) * info.block_bytes;
}

Payload Payload::Of(ResourceRow row, std::string bytes) {
  CHECK(bytes.size() <= UINT32_MAX);
  row.size = static_cast<uint32_t>(bytes.size());
  row.hash = HashBytes64(bytes);
  return {row, std::move(bytes)};
}

size_t RowSize(ResourceKind kind) { return kind == ResourceKind::kBuffer ? 32 : 40; }
uint64_t PayloadAlignment(ResourceKind kind) {
  return kind == ResourceKind::kBuffer ? 16 : kTextureAlignment;
}
std::string TablePath(ResourceKind kind) { return Cat("resources/", KindName(kind), "s.table"); }
std::string DataPath(ResourceKind kind) { return Cat("resources/", KindName(kind), "s.data"); }

const Payload& RowZero(ResourceKind kind) {
  static const auto* const rows = new PerKind<Payload>{{Payload{}, MakeFallbackTexture()}};
  return (*rows)[kind];
}

std::string EncodeRow(const ResourceRow& row) {
  ByteWriter writer;
  ResourceRow fields = row;
  FixedFields fixed;
  RowFields(writer, fields, fixed);
  return writer.Take();
}

std::string RowIdentity(ResourceRow row) {
  row.offset = 0;
  return EncodeRow(row);
}

absl::StatusOr<ResourceRow> DecodeRow(ResourceKind kind, std::string_view bytes) {
  if (bytes.size() != RowSize(kind))
    return ContentError("row-fields", Cat("a row is not ", RowSize(kind), " bytes"));
  ByteReader reader(bytes);
  ResourceRow row{.kind = kind};
  FixedFields fixed;
  RowFields(reader, row, fixed);
  const char* rule = kind == ResourceKind::kBuffer ? BrokenBufferRule(row) : BrokenTextureRule(row);
  if (EncodeRow(row) != bytes)
    rule =
        "a reserved byte is set, or its type, compression, depth, alignment or element format is "
        "not supported";
  if (rule != nullptr) return ContentError("row-fields", rule);
  if (row.offset % PayloadAlignment(kind) != 0)
    return ContentError("row-alignment", Cat("its offset ", row.offset, " is not a multiple of ",
                                             PayloadAlignment(kind)));
  return row;
}

}  // namespace content
