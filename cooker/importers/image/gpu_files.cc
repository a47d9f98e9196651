#include "cooker/importers/image/gpu_files.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/image/image_faults.h"
#include "cooker/importers/texture/source_image.h"

namespace content {
namespace {

constexpr uint32_t kHasFourCc = 4;

struct Shape {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t depth = 0;
  uint32_t layers = 0;
  uint32_t faces = 1;
  uint32_t mips = 0;
};

// Both formats write 0 for a count that does not apply. Makes each of those 1.
absl::StatusOr<ResourceRow> RowOf(Shape& shape, TextureFormat format, std::string_view name) {
  for (uint32_t* count : {&shape.height, &shape.depth, &shape.layers, &shape.mips})
    *count = std::max(*count, 1U);
  RETURN_IF_ERROR(CheckImageSides(shape.width, shape.height));
  const uint32_t side = std::max(shape.width, shape.height);
  if (std::cmp_greater(shape.mips, std::bit_width(std::max(side, shape.depth))))
    return DamagedImage(name, "it has more mips than its size allows");
  if (uint64_t{shape.layers} * shape.depth > UINT16_MAX / shape.faces)
    return ContentError("limit-exceeded",
                        Cat("the ", name, " is past the limit of 65535 layers; split it"));
  return ResourceRow{
      .kind = ResourceKind::kTexture,
      .width = shape.width,
      .height = shape.height,
      .layers = static_cast<uint16_t>(shape.layers * shape.depth * shape.faces),
      .mips = static_cast<uint16_t>(std::min<uint32_t>(shape.mips, std::bit_width(side))),
      .format = format};
}

// A size of no bits stands for a format that is not known here.
struct Block {
  uint32_t side = 1;
  uint32_t bits = 0;
};

Block DxgiBlock(uint32_t format) {
  struct Range {
    uint32_t last;
    Block block;
  };
  constexpr Range kRanges[] = {
      {0, {}},       {4, {1, 128}},  {8, {1, 96}},  {22, {1, 64}}, {47, {1, 32}}, {59, {1, 16}},
      {65, {1, 8}},  {66, {1, 1}},   {67, {1, 32}}, {69, {1, 16}}, {72, {4, 64}}, {78, {4, 128}},
      {81, {4, 64}}, {84, {4, 128}}, {86, {1, 16}}, {93, {1, 32}}, {99, {4, 128}}};
  for (const Range& range : kRanges) {
    if (format <= range.last) return range.block;
  }
  return {};
}

Block FourCcBlock(std::string_view code) {
  for (const std::string_view small : {"DXT1", "ATI1", "BC4U", "BC4S"}) {
    if (code == small) return {4, 64};
  }
  if (code.starts_with("DXT") || code.starts_with("BC5") || code == "ATI2") return {4, 128};
  // Direct3D 9's numbers for its formats of 16 and 32 bits a channel.
  constexpr uint32_t kFirst = 110;
  constexpr uint32_t kBits[] = {64, 16, 32, 64, 32, 64, 128};
  const auto number = LoadAt<uint32_t>(code, 0);
  if (number == 36) return {1, 64};
  return number >= kFirst && number - kFirst < std::size(kBits) ? Block{1, kBits[number - kFirst]}
                                                                : Block{};
}

uint64_t DataSize(const Shape& shape, const Block& block) {
  uint64_t size = 0;
  for (uint32_t mip = 0; mip < shape.mips; ++mip) {
    const auto blocks = [&](uint32_t side) {
      return AlignUp(std::max(side >> mip, 1U), block.side) / block.side;
    };
    size += (blocks(shape.width) * block.bits + 7) / 8 * blocks(shape.height) *
            std::max(shape.depth >> mip, 1U);
  }
  return size * shape.layers * shape.faces;
}

}  // namespace

std::string BlockFamilyOfKtx2(std::string_view bytes) {
  struct Range {
    uint32_t first;
    uint32_t last;
    const char* family;
  };
  // Of VkFormat.
  constexpr Range kRanges[] = {{131, 146, "BC"},
                               {147, 156, "ETC"},
                               {157, 184, "ASTC"},
                               {1000054000, 1000054007, "PVRTC"},
                               {1000066000, 1000066013, "ASTC"}};
  const auto format = LoadAt<uint32_t>(bytes, 12);
  for (const Range& range : kRanges) {
    if (format >= range.first && format <= range.last) return range.family;
  }
  return "";
}

std::string BlockFamilyOfDds(std::string_view bytes) {
  if ((LoadAt<uint32_t>(bytes, 80) & kHasFourCc) == 0) return "";
  const std::string_view code = bytes.substr(84, 4);
  if (code != "DX10")
    return FourCcBlock(code).side == 4 ? "BC" : code.starts_with("ETC") ? "ETC" : "";
  const auto format = LoadAt<uint32_t>(bytes, 128);
  return DxgiBlock(format).side == 4 ? "BC" : format >= 133 && format <= 187 ? "ASTC" : "";
}

absl::StatusOr<ResourceRow> DescribeKtx2(std::string_view bytes) {
  constexpr char kFormat[] = "KTX2";
  ByteReader reader(bytes);
  Shape shape;
  Reserved<20> signature_and_format;
  uint32_t supercompression = 0;
  reader(signature_and_format, shape.width, shape.height, shape.depth, shape.layers, shape.faces,
         shape.mips, supercompression);
  if (!reader.ok()) return CutOffImage(kFormat);
  if (shape.faces != 1 && shape.faces != 6)
    return DamagedImage(kFormat, "it has neither 1 face nor 6");
  ASSIGN_OR_RETURN(const ResourceRow row, RowOf(shape, TextureFormat::kKtx2File, kFormat));

  std::array<uint32_t, 2> description{};
  std::array<uint32_t, 2> key_values{};
  std::array<uint64_t, 2> codebooks{};
  reader(description, key_values, codebooks);
  const auto is_inside = [&](const auto& range) {
    return reader.ok() && Fits(range[0], range[1], bytes.size());
  };
  if (!is_inside(description) || !is_inside(key_values) || !is_inside(codebooks))
    return CutOffImage(kFormat);
  for (uint32_t mip = 0; mip < shape.mips; ++mip) {
    std::array<uint64_t, 3> level{};
    reader(level);
    if (!is_inside(level)) return CutOffImage(kFormat);
    if (level[1] == 0) return DamagedImage(kFormat, "a mip is empty");
  }
  return row;
}

absl::StatusOr<ResourceRow> DescribeDds(std::string_view bytes) {
  constexpr char kFormat[] = "DDS";
  constexpr uint32_t kCubeFaces = 0xFC00;
  constexpr uint32_t kVolume = 0x200000;
  constexpr uint32_t kDx10Volume = 4;
  constexpr uint32_t kDx10Cube = 4;
  const bool is_dx10 = bytes.size() >= 88 && bytes.substr(84, 4) == "DX10";
  const size_t header_size = is_dx10 ? 148 : 128;
  if (bytes.size() <= header_size) return CutOffImage(kFormat);
  const auto field = [&](size_t offset) { return LoadAt<uint32_t>(bytes, offset); };
  if (field(4) != 124) return DamagedImage(kFormat, "its header has the wrong size");

  Shape shape{.width = field(16), .height = field(12), .mips = field(28)};
  Block block{1, std::min(field(88), 128U)};
  if (is_dx10) {
    block = DxgiBlock(field(128));
    shape.layers = field(140);
    if (field(132) == kDx10Volume) shape.depth = field(24);
    if ((field(136) & kDx10Cube) != 0) shape.faces = 6;
  } else {
    if ((field(80) & kHasFourCc) != 0) block = FourCcBlock(bytes.substr(84, 4));
    if ((field(112) & kVolume) != 0) shape.depth = field(24);
    shape.faces = std::max(std::popcount(field(112) & kCubeFaces), 1);
  }
  ASSIGN_OR_RETURN(const ResourceRow row, RowOf(shape, TextureFormat::kDdsFile, kFormat));
  if (DataSize(shape, block) > bytes.size() - header_size) return CutOffImage(kFormat);
  return row;
}

}  // namespace content
