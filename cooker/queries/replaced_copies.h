// What a mod replaces with another type, or where its base holds a copy that will not change.

#ifndef CONTENT_COOKER_QUERIES_REPLACED_COPIES_H_
#define CONTENT_COOKER_QUERIES_REPLACED_COPIES_H_

#include "base/diagnostic.h"
#include "cooker/publish/mounts.h"
#include "index/root_table.h"

namespace content {

Diagnostics FindReplacedCopies(const RootTable& root, const Mounts& mounts);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_REPLACED_COPIES_H_
