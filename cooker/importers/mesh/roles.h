// Tells colliders, sockets, hidden nodes and levels of detail from what is drawn.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_ROLES_H_
#define CONTENT_COOKER_IMPORTERS_MESH_ROLES_H_

#include <string>
#include <string_view>
#include <vector>

#include "cooker/importers/mesh/mesh_plan.h"

namespace content {

// A node that is only a collider or a level loses its mesh, and stays as a bare transform.
void AssignRoles(const ModelSettings& settings, SourceModel& model, ModelPlan& plan,
                 std::vector<std::string>& findings);

// Among those findings if a glob of the setting roles matches a node.
std::string RoleFinding(std::string_view glob);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_ROLES_H_
