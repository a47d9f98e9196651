#include "base/machine.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "base/path.h"

namespace content {

uint64_t MachineMemory() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    // A group with no limit has the word "max", which is no number.
    for (std::string group = line.substr(3);; group = DirName(group)) {
      if (uint64_t limit = 0; std::ifstream("/sys/fs/cgroup" + group + "/memory.max") >> limit)
        bytes = std::min(bytes, limit);
      if (group.size() <= 1) break;
    }
  }
  return bytes;
}

}  // namespace content
