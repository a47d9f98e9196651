#ifndef CONTENT_COOKER_LINK_ROOT_DELTA_H_
#define CONTENT_COOKER_LINK_ROOT_DELTA_H_

#include <string>
#include <vector>

#include "cooker/jobs/job.h"

namespace content {

// A payload in the store. With no result, it is the fallback texture.
struct PayloadSource {
  Hash128 result;
  StoredPayload payload;
};

struct LinkedAsset {
  VirtualPath path;
  Guid guid;
  bool is_main = false;
  std::string descriptor;               // Its keys are real; its row numbers are not yet.
  std::vector<PayloadSource> payloads;  // One for each of its rows, in order.
};

// What becomes of one source's assets.
struct RootDelta {
  std::string source;
  bool keep_as_stale = false;       // It failed: the last good ones stay.
  std::vector<LinkedAsset> assets;  // Otherwise these replace them all.
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_ROOT_DELTA_H_
