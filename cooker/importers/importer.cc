#include "cooker/importers/importer.h"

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

}  // namespace content
