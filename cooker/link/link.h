// Turns one source, and its jobs' results, into assets with real names, keys and GUIDs.
//
// It changes nothing, so it runs on any thread. What it gives depends only on the facts, and on the
// topics and files that it reports.

#ifndef CONTENT_COOKER_LINK_LINK_H_
#define CONTENT_COOKER_LINK_LINK_H_

#include "cooker/link/link_view.h"
#include "cooker/link/linked.h"

namespace content {

LinkResult Link(const SourceFacts& facts, const LinkView& view);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_H_
