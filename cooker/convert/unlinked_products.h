#ifndef CONTENT_COOKER_CONVERT_UNLINKED_PRODUCTS_H_
#define CONTENT_COOKER_CONVERT_UNLINKED_PRODUCTS_H_

#include <map>
#include <string>

#include "container/container.h"
#include "cooker/contract/products.h"

namespace content {

// An import's products as a container, with its symbols for keys. It has no textures.
class UnlinkedProducts : public Container {
 public:
  // `result` must outlive this. `stem` names the main asset.
  UnlinkedProducts(const ImportResult& result, const std::string& stem);

  const AssetInfo& main_asset() const { return assets_.at(Symbol{}.ToKey()).info; }

  std::string name() const override { return main_asset().path.str(); }
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override;
  absl::StatusOr<Listing> List(const ListQuery& query) const override;
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;

 private:
  struct Asset {
    AssetInfo info;
    std::string_view descriptor;
  };

  const ImportResult& result_;
  std::map<AssetKey, Asset> assets_;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONVERT_UNLINKED_PRODUCTS_H_
