// Follows the references that people write: GUIDs, virtual paths and keys.

#ifndef CONTENT_COOKER_LINK_REFERENCE_FINDER_H_
#define CONTENT_COOKER_LINK_REFERENCE_FINDER_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cooker/contract/target.h"
#include "cooker/link/link_context.h"

namespace content {

// What an image source exports: the path of its texture for each usage.
using TexturePaths = std::map<TextureUsage, VirtualPath>;
TexturePaths TexturesOf(LinkContext& link, const std::string& image);

// The usage that an image's own settings give it, or else the base's texture that it replaces.
std::optional<TextureUsage> OwnUsageOf(const LinkContext& link, const SourceSummary& image);

class ReferenceFinder {
 public:
  explicit ReferenceFinder(LinkContext& link) : link_(link) {}

  // Where it finds nothing, the link waits for the source that should make the asset.
  Target Find(const std::string& reference);
  // The same for a path that follows from the link's own use of an image.
  Target FindVariant(const VirtualPath& path) { return Search(path.str(), false); }
  // The source that makes, or would make, what it names.
  std::optional<SourceSummary> OwnerOf(const std::string& reference);
  // The source whose main asset it names.
  std::optional<SourceSummary> MainOwnerOf(const std::string& reference);

  // The paths by which loading that asset would load the source's own; empty if it would not.
  std::vector<std::string> WayBackFrom(const AssetKey& start);

 private:
  Target Search(const std::string& reference, bool is_written);
  bool IsThereOnlyForAFault(const AssetRecord& asset);
  bool IsKeptForFailingUsers(const AssetRecord& asset);

  LinkContext& link_;
  std::map<std::string, Target> targets_;
  std::set<AssetKey> no_way_back_;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_REFERENCE_FINDER_H_
