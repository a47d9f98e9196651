// Packs the occlusion, roughness and metalness maps of a model's materials as glTF has them.

#ifndef CONTENT_COOKER_KINDS_MODEL_PACKED_MAPS_H_
#define CONTENT_COOKER_KINDS_MODEL_PACKED_MAPS_H_

#include <optional>
#include <string>
#include <vector>

#include "cooker/link/link_context.h"

namespace content {

struct PackedMap {
  size_t image = 0;      // Its position among the result's images.
  std::string material;  // The part that is first to use it.
  std::string name;      // Among the parts.
  const JobOutcome* outcome = nullptr;
};

// Changes the materials to use packed maps, and makes spares of the images that they then do not.
// The link may have to wait.
std::vector<PackedMap> PackMaps(LinkContext& link, JobResult& result);

// The parts have their GUIDs by now. `textures` has one for each of the result's images.
void AddPackedMaps(LinkContext& link, const std::vector<PackedMap>& maps,
                   std::vector<std::optional<VirtualPath>>& textures);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_PACKED_MAPS_H_
