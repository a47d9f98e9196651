// What a client that waits is waiting for. Only its own profile counts.

#ifndef CONTENT_COOKER_SCHEDULE_BARRIER_H_
#define CONTENT_COOKER_SCHEDULE_BARRIER_H_

#include <string>
#include <vector>

#include "cooker/schedule/open_project.h"

namespace content {

// Whether everything that was saved by `epoch` has been committed, and can be published. With
// `names`, only those assets and what they need count, and this moves them to the head of the
// queue.
bool HasPassedBarrier(OpenProject& open, const std::string& profile,
                      const std::vector<std::string>& names, Epoch epoch);

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_BARRIER_H_
