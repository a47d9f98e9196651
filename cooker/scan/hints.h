// How a scan learns where to look.

#ifndef CONTENT_COOKER_SCAN_HINTS_H_
#define CONTENT_COOKER_SCAN_HINTS_H_

#include <set>
#include <string>

namespace content {

// Paths are relative to the project.
struct Hints {
  std::set<std::string> paths;
  bool everything = false;
  bool contents = false;    // With `everything`: trusts no stamp of a file that something uses.
  bool polled = false;      // Also at what can change without an event.
  bool unreadable = false;  // Also at what could not be read before.

  bool empty() const { return paths.empty() && !everything && !polled && !unreadable; }
};

class SourceWatch {
 public:
  virtual ~SourceWatch() = default;

  // It is told of each folder before that is listed, so that no change falls between the two.
  virtual void Watch(const std::string& folder) = 0;
  virtual void Forget(const std::string& folder) = 0;

  // Those that are due; or, for a barrier, all that anything done before the call gave rise to.
  virtual Hints TakeHints(bool for_barrier) = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCAN_HINTS_H_
