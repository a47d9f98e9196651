#include "cooker/convert/unlinked_products.h"

#include "base/status.h"
#include "base/text.h"
#include "format/model.h"

namespace content {

UnlinkedProducts::UnlinkedProducts(const ImportResult& result, const std::string& stem)
    : result_(result) {
  const auto add = [&](const VirtualPath& path, const AssetKey& key,
                       const std::string& descriptor) {
    assets_[key] = {{path, key, DecodeBlob(descriptor)->type, descriptor.size()}, descriptor};
  };
  for (uint32_t i = 0; i < result.products.size(); ++i) {
    const Product& product = result.products[i];
    const VirtualPath path = VirtualPath::Trusted(
        Cat("/Content/", stem, i == 0 ? ".model" : ".parts/", product.part.name));
    add(path, Symbol{.index = i}.ToKey(), product.descriptor);
    if (!product.companion.empty())
      add(CompanionPath(path), AssetKey::Of(CompanionPath(path)), product.companion);
  }
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> UnlinkedProducts::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<AssetInfo>> found;
  for (const std::string& name : names) {
    const auto asset =
        assets_.find(name.starts_with('/') ? AssetKey::Of(VirtualPath::Trusted(name))
                                           : AssetKey::Parse(name).value_or(AssetKey{}));
    found.push_back(asset == assets_.end() ? std::nullopt : std::optional(asset->second.info));
  }
  return found;
}

absl::StatusOr<Listing> UnlinkedProducts::List(const ListQuery& /*query*/) const {
  return Listing{};  // Products have no folders until they are linked.
}

absl::StatusOr<Bytes> UnlinkedProducts::ReadDescriptor(const AssetKey& key) const {
  const auto asset = assets_.find(key);
  if (asset == assets_.end()) return absl::NotFoundError(Cat("no product ", key.ToString()));
  return Bytes(asset->second.descriptor, nullptr);
}

absl::StatusOr<ResourceRow> UnlinkedProducts::ReadRow(const RowId& row) const {
  if (row.index >= result_.payloads.size())
    return absl::NotFoundError(Cat("no payload ", row.index));
  return result_.payloads[row.index].row;
}

absl::StatusOr<Bytes> UnlinkedProducts::ReadPayload(const RowId& row) const {
  RETURN_IF_ERROR(ReadRow(row).status());
  return Bytes(result_.payloads[row.index].bytes, nullptr);
}

}  // namespace content
