// Finds a model's joints among those of a shared rig, and says where the two differ.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_RIG_MATCH_H_
#define CONTENT_COOKER_IMPORTERS_MESH_RIG_MATCH_H_

#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// For each of the model's nodes, the rig's or -1.
std::vector<int32_t> MatchRig(const Rig& rig, const SourceModel& model);

void ReportRigDifferences(const Rig& rig, const std::vector<int32_t>& matches, SourceModel& model);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_RIG_MATCH_H_
