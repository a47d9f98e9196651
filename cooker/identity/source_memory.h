// What the catalog knows of a source beyond what the tree says.

#ifndef CONTENT_COOKER_IDENTITY_SOURCE_MEMORY_H_
#define CONTENT_COOKER_IDENTITY_SOURCE_MEMORY_H_

#include "index/source_table.h"

namespace content {

// What was known of the source before this pass. Whatever a frozen cook set aside is put back.
SourceMemory Recall(SourceRecord& source);
void Forget(SourceRecord& source);

// A meta that was removed or restored, under a source that stayed as it was, was so on purpose.
MetaWait WaitOf(const SourceMemory& before, const SourceRecord& now);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_SOURCE_MEMORY_H_
