// content.toml and whatever else decides how every source cooks: the program's own kinds, the
// commands that are allowed, and the mounts. The catalog keeps what each was, to tell what changed.

#ifndef CONTENT_COOKER_SCHEDULE_CONFIGURATION_H_
#define CONTENT_COOKER_SCHEDULE_CONFIGURATION_H_

#include <memory>

#include "cooker/publish/mounts.h"
#include "cooker/schedule/invalidator.h"
#include "index/catalog.h"

namespace content {

// Immutable, so jobs and queries can keep the one that they started with.
struct Configuration {
  std::shared_ptr<const Project> project;  // With the last content.toml that was right.
  Diagnostics diagnostics;                 // Of the one that is there now.
  std::shared_ptr<const Mounts> mounts;
};

// As the catalog has it. If this program cooks otherwise than the last, every source has changed.
Configuration StoredConfiguration(const Project& paths, Catalog& catalog, bool read_only);

// Each of these looks again, and marks the sources that are affected. Those that give a bool say
// whether anything was new.
bool ReloadConfig(Configuration& configuration, Catalog& catalog, Invalidator& invalidator,
                  Epoch epoch);
void ReloadCommands(const Project& project, Catalog& catalog);
// Marks what was linked with another program, or version, of a kind's tool.
void CheckTools(const Project& project, Database& database, Invalidator& invalidator, Epoch epoch);
bool ReloadMounts(Configuration& configuration, Catalog& catalog, Invalidator& invalidator,
                  Epoch epoch);

// Marks all its sources as pending if the profile's settings are not those that it was cooked with.
void CheckProfile(const Project& project, const Profile& profile, Catalog& catalog,
                  Invalidator& invalidator, Epoch epoch);

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_CONFIGURATION_H_
