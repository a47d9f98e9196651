#include "cooker/importers/image/exif.h"

#include <algorithm>
#include <cstdint>

#include "base/archive.h"

namespace content {
namespace {

bool HasOrientation(std::string_view tiff) {
  constexpr uint32_t kOrientation = 0x112;
  constexpr size_t kEntrySize = 12;
  const bool is_big = tiff.starts_with("MM");
  const auto number = [&](uint64_t at, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size && Fits(at, size, tiff.size()); ++i)
      value = value << 8 | static_cast<uint8_t>(tiff[at + (is_big ? i : size - 1 - i)]);
    return value;
  };
  if ((!is_big && !tiff.starts_with("II")) || number(2, 2) != 42) return false;
  const uint64_t directory = number(4, 4);
  for (uint32_t i = 0; i < number(directory, 2); ++i) {
    const uint64_t entry = directory + 2 + i * kEntrySize;
    if (number(entry, 2) == kOrientation) return number(entry + 8, 2) > 1;
  }
  return false;
}

}  // namespace

bool IsTurnedByExif(std::string_view bytes) {
  // WebP has it at the end, and the others at the start.
  constexpr size_t kNear = 128 << 10;
  const bool is_webp = bytes.starts_with("RIFF");
  const std::string_view near =
      is_webp ? bytes.substr(bytes.size() - std::min(bytes.size(), kNear)) : bytes.substr(0, kNear);
  const bool is_png = bytes.starts_with("\x89PNG");
  const size_t at = near.find(is_webp ? "EXIF" : is_png ? "eXIf" : "Exif");
  const size_t skipped = is_webp ? 8 : is_png ? 4 : 6;
  return Fits(at, skipped, near.size()) && HasOrientation(near.substr(at + skipped));
}

}  // namespace content
