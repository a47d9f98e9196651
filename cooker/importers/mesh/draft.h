// The result of a model's import while its parts are added.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_
#define CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {

struct Draft {
  ImportResult result{.products = std::vector<Product>(1)};  // The main asset is made last.
  PartNames names;

  // Returns the handle by which other products name it.
  AssetHandle AddPart(AssetType type, Product product) {
    const Symbol symbol{Symbol::Kind::kProduct, static_cast<uint32_t>(result.products.size())};
    result.products.push_back(std::move(product));
    return {symbol.ToKey(), type};
  }
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_DRAFT_H_
