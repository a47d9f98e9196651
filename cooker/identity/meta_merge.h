// Merges two versions of a meta by key, for git's merge driver.

#ifndef CONTENT_COOKER_IDENTITY_META_MERGE_H_
#define CONTENT_COOKER_IDENTITY_META_MERGE_H_

#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/kind.h"
#include "index/source_table.h"

namespace content {

struct MergedMeta {
  std::string text;  // With conflict marks around what both sides changed in different ways.
  std::vector<std::string> conflicts;
};

// `base` is empty if both sides added the meta. The result has our layout, and both sides'
// comments.
MergedMeta MergeMetas(std::string_view base, std::string_view ours, std::string_view theirs,
                      const KindTable& kinds);

// The meta of a file that takes another's place: the `old` one with `identity`, and over it
// whatever else its `own` one has. Both parse.
std::string CombineMetas(const Identity& identity, std::string_view old, std::string_view own);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_META_MERGE_H_
