#ifndef CONTENT_COOKER_IMPORTERS_MESH_SKIPS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SKIPS_H_

#include "absl/status/status.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// Takes out what the `skip` and `skip_nodes` settings name. Nodes, meshes, skins and animations
// keep their positions, and are emptied or unlinked. A skipped node that a remaining skin needs
// stays as a bare transform. The nodes must form trees, and there must be a scene.
absl::Status ApplySkips(const ModelSettings& settings, SourceModel& model,
                        std::vector<std::string>& findings);

// Among those findings if the glob matches a node.
std::string SkipFinding(std::string_view glob);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SKIPS_H_
