// A daemon as a loader's source. This part of the client is not in the runtime.

#ifndef CONTENT_CLIENT_DAEMON_SOURCE_H_
#define CONTENT_CLIENT_DAEMON_SOURCE_H_

#include "client/asset_loader.h"
#include "client/client.h"

namespace content {

// Adds the daemon's root, and then each root or pak that its content.toml mounts, with ids from the
// loose range. Returns the first. The loader follows the daemon through restarts.
absl::StatusOr<SourceId> AddDaemon(AssetLoader& loader, const Client& client,
                                   Client::Wait wait = Client::Wait::kForSaves);

}  // namespace content

#endif  // CONTENT_CLIENT_DAEMON_SOURCE_H_
