// A workstation's side of the team: it spreads jobs over the servers by key, and passes over any
// that fails.

#ifndef CONTENT_SERVER_TEAM_TEAM_CLIENT_H_
#define CONTENT_SERVER_TEAM_TEAM_CLIENT_H_

#include <memory>
#include <string>

#include "cooker/jobs/team.h"
#include "cooker/project/config.h"

namespace content {

// It connects when first used.
std::shared_ptr<Team> ConnectTeam(const TeamSettings& settings, const std::string& project);

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_TEAM_CLIENT_H_
