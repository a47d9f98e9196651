// What in content.toml changes nothing, with the likely cause.

#ifndef CONTENT_COOKER_QUERIES_IDLE_CONFIG_H_
#define CONTENT_COOKER_QUERIES_IDLE_CONFIG_H_

#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

// Globs that match no file, and rules that do nothing to those that they match.
Diagnostics FindIdleGlobs(const Project& project, Database& database);

// Entries of settings, such as bindings of materials, that name nothing in any source. Nothing in
// the profile may be pending.
Diagnostics FindIdleEntries(const Project& project, Database& database, const Profile& profile,
                            const std::vector<std::string>& failing);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_IDLE_CONFIG_H_
