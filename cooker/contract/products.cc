#include "cooker/contract/products.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include "absl/strings/escaping.h"
#include "base/archive.h"
#include "base/json.h"
#include "base/text.h"

namespace content {

AssetKey Symbol::ToKey() const {
  AssetKey key;
  key.bytes[0] = static_cast<uint8_t>(kind);
  std::memcpy(&key.bytes[1], &index, sizeof index);
  return key;
}

Symbol Symbol::FromKey(const AssetKey& key) {
  Symbol symbol{static_cast<Kind>(key.bytes[0])};
  std::memcpy(&symbol.index, &key.bytes[1], sizeof symbol.index);
  return symbol;
}

bool IsLfsPointer(std::string_view bytes) {
  return bytes.size() < kLfsPointerLimit &&
         DecodeText(bytes).starts_with("version https://git-lfs");
}

absl::Status LfsPointerError(std::string_view subject) {
  return ContentError("lfs-pointer",
                      Cat(subject, " is a Git LFS pointer, not the content; run `git lfs pull`"));
}

Hash128 NoSource() { return HashBytes(""); }

std::string BlobInput(const Hash128& blob) { return "/" + absl::Base64Escape(Serialize(blob)); }

std::optional<Hash128> BlobOfInput(std::string_view name) {
  std::string bytes;
  if (!name.starts_with('/') || !absl::Base64Unescape(std::string(name.substr(1)), &bytes))
    return std::nullopt;
  return Deserialize<Hash128>(bytes);
}

uint8_t AlphaThreshold(float cutoff) {
  return cutoff > 0 ? static_cast<uint8_t>(std::ceil(std::min(cutoff, 1.0F) * 255)) : 0;
}

}  // namespace content
