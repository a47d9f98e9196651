#ifndef CONTENT_SERVER_SCOPE_H_
#define CONTENT_SERVER_SCOPE_H_

#include <memory>
#include <string>

#include "client/wire.h"
#include "content/v1/content.pb.h"
#include "cooker/publish/snapshot.h"

namespace content {

// The sources that one request may read.
struct Scope {
  struct Found {
    AssetInfo asset;
    MountedSource source;
  };

  absl::StatusOr<Found> Find(const std::string& name) const;
  // Paths of the project's own root are found in memory, and only the other names are looked up.
  absl::Status ResolvePacked(const Repeated<std::string>& names,
                             v1::ResolveResponse& response) const;

  std::shared_ptr<const Snapshot> snapshot;
  VirtualPathResolver resolver;
};

}  // namespace content

#endif  // CONTENT_SERVER_SCOPE_H_
