// The link of a source that a program reads: the command of its rule, or the tool of its kind.

#ifndef CONTENT_COOKER_LINK_LINK_COMMAND_H_
#define CONTENT_COOKER_LINK_LINK_COMMAND_H_

#include "cooker/link/link_context.h"

namespace content {

// `link` is of those facts and that view.
LinkResult LinkCommand(const SourceFacts& facts, const LinkView& view, LinkContext link);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_COMMAND_H_
