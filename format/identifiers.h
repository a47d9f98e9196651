#ifndef CONTENT_FORMAT_IDENTIFIERS_H_
#define CONTENT_FORMAT_IDENTIFIERS_H_

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "format/virtual_path.h"

namespace content {

// An asset's identity at run time: XXH3-128 of its virtual path, big-endian. All zero means none.
struct AssetKey {
  std::array<uint8_t, 16> bytes{};

  static AssetKey Of(const VirtualPath& path);

  // Hex grouped 8-4-4-4-12, in either letter case.
  static std::optional<AssetKey> Parse(std::string_view text);
  static std::optional<AssetKey> FromBytes(std::string_view raw);

  bool empty() const { return *this == AssetKey{}; }
  std::string ToString() const;
  std::string_view view() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  bool operator==(const AssetKey&) const = default;
  // libc++ 14 has no <=> for arrays.
  std::strong_ordering operator<=>(const AssetKey& other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), bytes.size()) <=> 0;
  }
  void Fields(auto& f) { f(bytes); }
};

// An asset's or a node's identity while authoring; it survives renames. Zero means none.
struct Guid {
  uint64_t value = 0;

  // Sixteen hex digits in either letter case, not all zero.
  static std::optional<Guid> Parse(std::string_view text);

  // A hash of `seed`, never zero.
  static Guid Derive(std::string_view seed);

  bool empty() const { return value == 0; }
  std::string ToString() const;

  auto operator<=>(const Guid&) const = default;
  void Fields(auto& f) { f(value); }
};

// Counts the versions of a profile's root. Zero is the empty one before the first cook.
struct Generation {
  uint64_t number = 0;

  Generation Next() const { return {number + 1}; }

  auto operator<=>(const Generation&) const = default;
  void Fields(auto& f) { f(number); }
};

}  // namespace content

#endif  // CONTENT_FORMAT_IDENTIFIERS_H_
