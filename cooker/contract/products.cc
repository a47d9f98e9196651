#include "cooker/contract/products.h"

#include <algorithm>
#include <cmath>
#include <cstring>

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

uint8_t AlphaThreshold(float cutoff) {
  return cutoff > 0 ? static_cast<uint8_t>(std::ceil(std::min(cutoff, 1.0F) * 255)) : 0;
}

}  // namespace content
