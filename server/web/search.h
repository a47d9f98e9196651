// The content browser's search.

#ifndef CONTENT_SERVER_WEB_SEARCH_H_
#define CONTENT_SERVER_WEB_SEARCH_H_

#include <string>

#include "container/virtual_path_resolver.h"

namespace content {

// A page of the assets of that type, or of any, whose paths or sources' paths have every word of
// `text`. The best come first. `after` is "", or an earlier page's `next`.
absl::StatusOr<Listing> SearchAssets(const VirtualPathResolver& sources, const std::string& text,
                                     const std::string& type, const std::string& after);

}  // namespace content

#endif  // CONTENT_SERVER_WEB_SEARCH_H_
