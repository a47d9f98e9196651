// Decides which clips a model's takes become, by the setting clips.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_CLIP_PLAN_H_
#define CONTENT_COOKER_IMPORTERS_MESH_CLIP_PLAN_H_

#include <string>
#include <string_view>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

struct PlannedClip {
  uint32_t take = 0;  // Into SourceModel::animations.
  std::string name;
  ClipRule rule;  // All the entries that match its take, and then its cut.
  bool is_cut = false;
};

std::vector<PlannedClip> PlanClips(const SourceModel& model, const ModelSettings& settings,
                                   Diagnostics& diagnostics, std::vector<std::string>& findings);

// Among those findings if the entry matches a take.
std::string ClipFinding(std::string_view glob);
// The names of the takes, which are among them if there is any entry.
std::vector<std::string> FindTakeNames(const std::vector<std::string>& findings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_CLIP_PLAN_H_
