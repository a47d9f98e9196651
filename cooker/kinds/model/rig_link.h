// Gives a model's job the rig that its setting skeleton names, and its products that rig's GUIDs.

#ifndef CONTENT_COOKER_KINDS_MODEL_RIG_LINK_H_
#define CONTENT_COOKER_KINDS_MODEL_RIG_LINK_H_

#include <optional>
#include <vector>

#include "cooker/contract/target.h"
#include "cooker/importers/importer.h"
#include "cooker/link/link_context.h"
#include "cooker/link/link_products.h"

namespace content {

inline constexpr char kRigSetting[] = "rig";

class RigLink {
 public:
  // The link may then have to wait. A fault is reported, and the model is cooked with no rig.
  explicit RigLink(LinkContext& link);

  // The link's own, with the rig if there is one.
  const Settings& job_settings() const { return settings_; }
  void Bind(const JobResult& result, ProductBindings& bindings) const;

 private:
  void Read(LinkContext& link, const Target& target);

  Settings settings_;
  std::vector<Guid> guids_;             // For each of the rig's nodes.
  std::vector<AssetHandle> skeletons_;  // For each of its skins.
};

// In the job.
std::optional<Rig> RigIn(const Settings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_RIG_LINK_H_
