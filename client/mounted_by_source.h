// For a ContentSource that came with another, and goes with it.

#ifndef CONTENT_CLIENT_MOUNTED_BY_SOURCE_H_
#define CONTENT_CLIENT_MOUNTED_BY_SOURCE_H_

#include "container/virtual_path_resolver.h"

namespace content {

struct MountedBySource {
  std::optional<SourceId> mounted_by;
};

}  // namespace content

#endif  // CONTENT_CLIENT_MOUNTED_BY_SOURCE_H_
