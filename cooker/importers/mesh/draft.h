// The result of a model's import while its parts are added.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_
#define CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/contents.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {

struct Draft {
  Contents contents;
  NodeIdentities nodes;
  ImportResult result{.products = std::vector<Product>(1)};  // The main asset is made last.
  PartNames names;
  std::map<std::string, uint32_t> payload_positions;  // By RowIdentity.

  // Returns the handle by which other products name it.
  AssetHandle AddPart(AssetType type, Product product) {
    const Symbol symbol{Symbol::Kind::kProduct, static_cast<uint32_t>(result.products.size())};
    result.products.push_back(std::move(product));
    return {symbol.ToKey(), type};
  }

  // Returns its position in ImportResult::payloads, which equal ones share.
  uint32_t AddPayload(Payload payload) {
    const auto [entry, is_new] =
        payload_positions.try_emplace(RowIdentity(payload.row), result.payloads.size());
    if (!is_new && result.payloads[entry->second].bytes == payload.bytes) return entry->second;
    result.payloads.push_back(std::move(payload));
    return result.payloads.size() - 1;
  }
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_
