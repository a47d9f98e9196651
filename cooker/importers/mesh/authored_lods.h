// Finds the meshes that an artist made as levels of another.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_AUTHORED_LODS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_AUTHORED_LODS_H_

#include <string>
#include <vector>

#include "cooker/importers/mesh/mesh_plan.h"

namespace content {

// What the name of a node says. One with no mesh stands for the meshes below it.
struct NamedLevel {
  uint32_t node = 0;
  int level = 0;
  std::string stem;  // All the levels of one thing have the same.
};

// Takes each level's mesh from its node, and gives it to the plan of the finest. One that cannot
// be a level is hidden instead, and reported. `with_groups` is for a file's LOD groups.
void FindAuthoredLods(std::vector<NamedLevel> names, bool with_groups, SourceModel& model,
                      ModelPlan& plan);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_AUTHORED_LODS_H_
