#include "format/identifiers.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/hash.h"

namespace content {
namespace {

std::optional<uint64_t> ParseHex64(std::string_view digits) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  if (digits.size() != 16 || std::from_chars(digits.data(), end, value, 16).ptr != end)
    return std::nullopt;
  return value;
}

AssetKey BigEndianKey(uint64_t high, uint64_t low) {
  AssetKey key;
  for (int i = 0; i < 8; ++i) {
    key.bytes[7 - i] = static_cast<uint8_t>(high >> (8 * i));
    key.bytes[15 - i] = static_cast<uint8_t>(low >> (8 * i));
  }
  return key;
}

bool IsDashPosition(size_t at) { return at == 8 || at == 13 || at == 18 || at == 23; }

}  // namespace

AssetKey AssetKey::Of(const VirtualPath& path) {
  const Hash128 hash = HashBytes(path.str());
  return BigEndianKey(hash.high, hash.low);
}

std::optional<AssetKey> AssetKey::Parse(std::string_view text) {
  if (text.size() != 36) return std::nullopt;
  std::string digits;
  for (size_t at = 0; at < text.size(); ++at) {
    if (IsDashPosition(at) != (text[at] == '-')) return std::nullopt;
    if (text[at] != '-') digits += text[at];
  }
  const auto high = ParseHex64(digits.substr(0, 16));
  const auto low = ParseHex64(digits.substr(16));
  if (!high || !low) return std::nullopt;
  return BigEndianKey(*high, *low);
}

std::optional<AssetKey> AssetKey::FromBytes(std::string_view raw) {
  AssetKey key;
  if (raw.size() != key.bytes.size()) return std::nullopt;
  std::memcpy(key.bytes.data(), raw.data(), raw.size());
  return key;
}

std::string AssetKey::ToString() const {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text(36, '-');
  size_t at = 0;
  for (const uint8_t byte : bytes) {
    if (IsDashPosition(at)) ++at;
    text[at++] = kDigits[byte >> 4];
    text[at++] = kDigits[byte & 15];
  }
  return text;
}

std::optional<Guid> Guid::Parse(std::string_view text) {
  const uint64_t value = ParseHex64(text).value_or(0);
  return value == 0 ? std::nullopt : std::optional(Guid{value});
}

Guid Guid::Derive(std::string_view seed) { return {std::max<uint64_t>(HashBytes64(seed), 1)}; }

std::string Guid::ToString() const {
  std::string text(16, '0');
  for (size_t at = 0; at < text.size(); ++at)
    text[at] = "0123456789ABCDEF"[value >> (60 - 4 * at) & 15];
  return text;
}

}  // namespace content
