#include "cooker/importers/image/plain_png.h"

#include <libdeflate.h>

#include <bit>
#include <cstring>
#include <memory>
#include <vector>

#include "base/archive.h"

namespace content {
namespace {

// Four channels, and room to fill a register.
using Wide = int16_t __attribute__((vector_size(16)));
using Narrow = uint8_t __attribute__((vector_size(8)));

Wide LoadTexel(const uint8_t* at) {
  uint64_t bits = 0;
  std::memcpy(&bits, at, kTexelSize);
  return __builtin_convertvector(std::bit_cast<Narrow>(bits), Wide);
}

// The nearest of the three to left + above - corner. It is the corner when that lies in the middle
// third between the other two, and otherwise whichever of those is farther from the corner.
Wide Paeth(Wide left, Wide above, Wide corner) {
  const Wide low = left < above ? left : above;
  const Wide high = left < above ? above : left;
  const Wide third = corner + corner + corner - above - left;
  return third <= low ? high : high <= third ? low : corner;
}

// `target` may overlap `filtered` from below.
void Unfilter(const uint8_t* filtered, size_t step, const uint8_t* above, uint8_t* target,
              uint32_t width, const auto& predict) {
  const uint32_t opaque = step == kTexelSize ? 0 : 0xFF000000;
  Wide left{};
  Wide corner{};
  for (size_t x = 0; x < width; ++x) {
    const Wide up = LoadTexel(above + x * kTexelSize);
    left = (LoadTexel(filtered + x * step) + predict(left, up, corner)) & 0xFF;
    corner = up;
    const uint32_t texel = std::bit_cast<uint64_t>(__builtin_convertvector(left, Narrow)) | opaque;
    std::memcpy(target + x * kTexelSize, &texel, kTexelSize);
  }
}

bool UnfilterRow(const uint8_t* row, size_t step, const uint8_t* above, uint8_t* target,
                 uint32_t width) {
  const auto with = [&](const auto& predict) {
    Unfilter(row + 1, step, above, target, width, predict);
    return true;
  };
  switch (row[0]) {
    case 0:
      return with([](Wide /*left*/, Wide /*up*/, Wide /*corner*/) { return Wide{}; });
    case 1:
      return with([](Wide left, Wide /*up*/, Wide /*corner*/) { return left; });
    case 2:
      return with([](Wide /*left*/, Wide up, Wide /*corner*/) { return up; });
    case 3:
      return with([](Wide left, Wide up, Wide /*corner*/) { return (left + up) >> 1; });
    case 4:
      return with([](Wide left, Wide up, Wide corner) { return Paeth(left, up, corner); });
    default:
      return false;
  }
}

// The data of its IDAT chunks, which must follow one another and have the right checksums.
std::optional<std::string> JoinData(std::string_view bytes) {
  constexpr size_t kSignatureSize = 8;
  constexpr size_t kFrameSize = 12;
  std::string data;
  data.reserve(bytes.size());
  for (bytes.remove_prefix(kSignatureSize); bytes.size() >= kFrameSize;) {
    const size_t size = __builtin_bswap32(LoadAt<uint32_t>(bytes, 0));
    const std::string_view type = bytes.substr(4, 4);
    if (type != "IDAT" && !data.empty()) return data;
    if (size > bytes.size() - kFrameSize || type == "tRNS" ||
        libdeflate_crc32(0, type.data(), 4 + size) !=
            __builtin_bswap32(LoadAt<uint32_t>(bytes, 8 + size)))
      break;
    if (type == "IDAT") data += bytes.substr(8, size);
    bytes.remove_prefix(kFrameSize + size);
  }
  return std::nullopt;
}

}  // namespace

std::optional<SourceImage> DecodePlainPng(std::string_view bytes, uint32_t width, uint32_t height,
                                          bool has_alpha) {
  const std::optional<std::string> data = JoinData(bytes);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!data || inflater == nullptr) return std::nullopt;
  const size_t step = has_alpha ? 4 : 3;
  const size_t row_size = 1 + step * width;
  // The rows are inflated into the end of the image's own storage, and move forward from there.
  SourceImage image = SourceImage::Blank(width, height);
  const size_t size = image.texels.size();
  image.texels.resize(size + height + kTexelSize);
  const uint8_t* const end = image.Texel(0) + size + height;
  uint8_t* row = image.Texel(0) + size + height - row_size * height;
  if (libdeflate_zlib_decompress(inflater.get(), data->data(), data->size(), row, end - row,
                                 nullptr) != LIBDEFLATE_SUCCESS)
    return std::nullopt;
  const std::vector<uint8_t> nothing(kTexelSize * width);
  for (size_t y = 0; y < height; ++y, row += row_size) {
    if (!UnfilterRow(row, step, y == 0 ? nothing.data() : image.Texel((y - 1) * width),
                     image.Texel(y * width), width))
      return std::nullopt;
  }
  image.texels.resize(size);
  return image;
}

}  // namespace content
