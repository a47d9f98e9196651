// Links a job's products: several for one source, which name each other and other sources' assets.

#ifndef CONTENT_COOKER_LINK_LINK_PRODUCTS_H_
#define CONTENT_COOKER_LINK_LINK_PRODUCTS_H_

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cooker/link/link_context.h"
#include "format/model_nodes.h"

namespace content {

// What a kind may decide about its products.
struct ProductBindings {
  // The texture of each of the result's images. The fallback stands in for any that has none.
  std::vector<std::optional<VirtualPath>> textures;
  // By a part's name, the asset that references to it lead to instead.
  std::map<std::string, AssetHandle> replaced;
  // By a part's name, another that its path ends with.
  std::map<std::string, std::string> path_names;
  // The parts, among those replaced, that become no assets.
  std::set<std::string> left_out;
  // By positions among the result's nodes, GUIDs to have in the place of the meta's.
  std::map<uint32_t, Guid> node_guids;
  // Has the last word on each model's companion.
  std::function<void(ModelNodes&)> edit_nodes;
};

// What the source's meta holds GUIDs for, among those products.
std::vector<PartIdentity> PartsOf(const JobResult& result);

// Adds an asset for each product, with keys for its symbols. Each mesh exports its materials, and
// each model the nodes that are gone. The source has been identified with these parts and nodes.
void LinkProducts(LinkContext& link, const JobResult& result, const ProductBindings& bindings = {});

// The whole link of a kind with one job: LinkOutcome of what the source's own settings give.
void LinkImport(LinkContext& link);
// Fails the link, or identifies the products and links them.
void LinkOutcome(LinkContext& link, const JobOutcome& outcome);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_PRODUCTS_H_
