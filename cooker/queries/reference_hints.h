// What a reference that leads nowhere may have meant. This depends on all the names in a project
// and on its history, so it is worked out for each report and is no part of a link.

#ifndef CONTENT_COOKER_QUERIES_REFERENCE_HINTS_H_
#define CONTENT_COOKER_QUERIES_REFERENCE_HINTS_H_

#include "base/diagnostic.h"
#include "container/virtual_path_resolver.h"
#include "index/root_table.h"
#include "index/source_table.h"

namespace content {

// Ends each message that ends in "no asset PATH" with the asset's new path, or the nearest match.
void AddReferenceHints(const RootTable& root, Diagnostics& diagnostics,
                       const Container* base = nullptr);

// Makes an error of each such message whose asset is in a root or pak that was cooked elsewhere.
void MarkCrossSource(const VirtualPathResolver& mounts, Diagnostics& diagnostics);

// For a GUID that no asset has, while the catalog remembers whose it was.
void SayWhatGuidsWere(const SourceTable& sources, const RootTable& root, Diagnostics& diagnostics);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_REFERENCE_HINTS_H_
