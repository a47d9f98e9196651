// Roots and paks that were cooked elsewhere, and are served after a project's own root or below it.

#ifndef CONTENT_COOKER_PUBLISH_MOUNTS_H_
#define CONTENT_COOKER_PUBLISH_MOUNTS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "container/flattened.h"
#include "container/stack.h"
#include "container/virtual_path_resolver.h"

namespace content {

struct Mounts {
  VirtualPathResolver resolver;
  std::map<SourceId, uint64_t> versions;
  std::shared_ptr<const Stack> base;  // Null unless the project is a mod.
  Copies base_copies;
  std::string base_stamps;
  Diagnostics faults;  // Of those that could not be mounted.
  std::string stamps;  // Changes when the list or any of the files does.
};

// Gives `earlier` back if nothing has changed since.
std::shared_ptr<const Mounts> OpenMounts(const std::string& project,
                                         const std::vector<std::string>& bases,
                                         const std::vector<std::string>& others,
                                         const std::shared_ptr<const Mounts>& earlier);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_MOUNTS_H_
