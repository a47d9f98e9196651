#include "cooker/importers/image/bmp.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

constexpr char kFormat[] = "BMP";
constexpr size_t kFileHeaderSize = 14;

enum Compression : uint32_t { kNone = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3, kMasksWithAlpha = 6 };

struct Bitmap {
  int32_t width = 0;
  int32_t height = 0;  // Negative when the top row comes first.
  uint16_t bits = 0;
  uint32_t compression = kNone;
  std::array<uint32_t, 4> masks{};
  std::string_view palette;
  size_t entry_size = 4;
  std::string_view pixels;

  bool has_runs() const { return compression == kRuns8 || compression == kRuns4; }
  bool has_masks() const { return compression == kMasks || compression == kMasksWithAlpha; }
  size_t pitch() const { return AlignUp(uint64_t{bits} * width, 32) / 8; }

  bool IsKnown() const {
    if (has_runs()) return bits == (compression == kRuns8 ? 8 : 4);
    if (has_masks()) return bits == 16 || bits == 24 || bits == 32;
    return compression == kNone && (bits == 24 || (bits <= 32 && std::has_single_bit(bits)));
  }

  // An index past the palette is black.
  void Paint(size_t index, uint8_t* texel) const {
    const bool listed = Fits(index * entry_size, 3, palette.size());
    for (int c = 0; c < 3; ++c) texel[c] = listed ? palette[index * entry_size + 2 - c] : 0;
    texel[3] = 255;
  }

  void Unmask(uint32_t pixel, uint8_t* texel) const {
    for (int c = 0; c < 4; ++c) {
      if (masks[c] == 0) {
        texel[c] = c == 3 ? 255 : 0;
      } else {
        texel[c] = (uint64_t{pixel & masks[c]} * 255 + masks[c] / 2) / masks[c];
      }
    }
  }
};

absl::StatusOr<Bitmap> ReadHeaders(std::string_view bytes) {
  constexpr uint32_t kCoreSize = 12;
  constexpr uint32_t kInfoSize = 40;
  constexpr uint32_t kSizeWithAlphaMask = 56;
  ByteReader reader(bytes);
  Reserved<10> start;
  uint32_t pixels_at = 0;
  uint32_t size = 0;
  uint16_t planes = 0;
  reader(start, pixels_at, size);
  Bitmap bitmap;
  if (size == kCoreSize) {
    std::array<uint16_t, 2> sides{};
    reader(sides, planes, bitmap.bits);
    bitmap.width = sides[0];
    bitmap.height = sides[1];
    bitmap.entry_size = 3;
  } else {
    Reserved<20> hints;
    reader(bitmap.width, bitmap.height, planes, bitmap.bits);
    if (size >= kInfoSize) reader(bitmap.compression, hints);
  }
  if (bitmap.has_masks()) {
    reader(bitmap.masks[0], bitmap.masks[1], bitmap.masks[2]);
    if (size >= kSizeWithAlphaMask || bitmap.compression == kMasksWithAlpha)
      reader(bitmap.masks[3]);
  } else if (bitmap.bits == 16) {
    bitmap.masks = {0x7C00, 0x3E0, 0x1F};
  } else {
    bitmap.masks = {0xFF0000, 0xFF00, 0xFF};
  }
  if (!reader.ok()) return CutOffImage(kFormat);
  if (size < kCoreSize || planes != 1 || bitmap.width < 0 || pixels_at < kFileHeaderSize + size)
    return DamagedImage(kFormat, "its header contradicts itself");
  if (pixels_at > bytes.size()) return CutOffImage(kFormat);
  if (!bitmap.IsKnown())
    return UnsupportedImage(kFormat, "has an unusual depth or compression",
                            "with 24 bits, or as PNG");
  bitmap.palette = bytes.substr(0, pixels_at).substr(kFileHeaderSize + size);
  bitmap.pixels = bytes.substr(pixels_at);
  return bitmap;
}

uint32_t IndexAt(std::string_view row, size_t x, uint32_t bits) {
  const auto byte = static_cast<uint8_t>(row[x * bits / 8]);
  return (byte >> (8 - bits - x * bits % 8)) & ((1U << bits) - 1);
}

void ReadRows(const Bitmap& bitmap, SourceImage& image) {
  const size_t size = bitmap.bits / 8;
  for (size_t y = 0; y < image.height; ++y) {
    const std::string_view row = bitmap.pixels.substr(y * bitmap.pitch());
    for (size_t x = 0; x < image.width; ++x) {
      uint8_t* texel = image.Texel(y * image.width + x);
      if (bitmap.bits <= 8) {
        bitmap.Paint(IndexAt(row, x, bitmap.bits), texel);
      } else {
        uint32_t pixel = 0;
        row.copy(reinterpret_cast<char*>(&pixel), size, x * size);
        bitmap.Unmask(pixel, texel);
      }
    }
  }
}

// False if the runs end early. A pixel that they skip has the first colour.
bool ReadRuns(const Bitmap& bitmap, SourceImage& image) {
  enum : uint8_t { kEndOfRow, kEndOfImage, kJump };
  for (size_t i = 0; i < size_t{image.width} * image.height; ++i) bitmap.Paint(0, image.Texel(i));
  ByteReader reader(bitmap.pixels);
  for (size_t x = 0, y = 0; y < image.height;) {
    const std::string_view pair = reader.Raw(2);
    if (!reader.ok()) return y + 1 == image.height && x >= image.width;
    const auto repeats = static_cast<uint8_t>(pair[0]);
    const auto code = static_cast<uint8_t>(pair[1]);
    if (repeats > 0 || code > kJump) {
      const size_t count = repeats > 0 ? repeats : code;
      const size_t period = repeats > 0 ? 8 / bitmap.bits : count;
      const std::string_view indices =
          repeats > 0 ? pair.substr(1) : reader.Raw(AlignUp(count * bitmap.bits, 16) / 8);
      for (size_t i = 0; reader.ok() && i < count && x < image.width; ++i, ++x)
        bitmap.Paint(IndexAt(indices, i % period, bitmap.bits), image.Texel(y * image.width + x));
    } else if (code == kEndOfImage) {
      break;
    } else {
      std::array<uint8_t, 2> step = {0, 1};
      if (code == kJump) reader(step);
      x = code == kJump ? x + step[0] : 0;
      y += step[1];
    }
  }
  return reader.ok();
}

}  // namespace

absl::StatusOr<SourceImage> DecodeBmp(std::string_view bytes) {
  // A run of 255 takes two bytes. Jumps can cover more, so only a large image is held to that.
  constexpr uint64_t kMaxTexelsPerByte = 128;
  constexpr uint64_t kSmallImageTexels = uint64_t{1} << 20;
  ASSIGN_OR_RETURN(const Bitmap bitmap, ReadHeaders(bytes));
  const uint64_t width = bitmap.width;
  const uint64_t height = std::abs(int64_t{bitmap.height});
  RETURN_IF_ERROR(CheckImageSides(width, height));
  const uint64_t size = bitmap.pixels.size();
  if (bitmap.has_runs() ? width * height > kSmallImageTexels + size * kMaxTexelsPerByte
                        : (height - 1) * bitmap.pitch() + (width * bitmap.bits + 7) / 8 > size)
    return CutOffImage(kFormat);
  SourceImage image = SourceImage::Blank(width, height);
  if (!bitmap.has_runs()) {
    ReadRows(bitmap, image);
  } else if (!ReadRuns(bitmap, image)) {
    return CutOffImage(kFormat);
  }
  image.Mirror(false, bitmap.height > 0);
  return image;
}

}  // namespace content
