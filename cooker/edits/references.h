// Finds and rewrites what people wrote to name assets: in documents, metas and content.toml.

#ifndef CONTENT_COOKER_EDITS_REFERENCES_H_
#define CONTENT_COOKER_EDITS_REFERENCES_H_

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"
#include "index/source_table.h"

namespace content {

// The files that may name an asset, content.toml first.
std::vector<std::string> FilesWithReferences(const EditContext& context);

// What a file holds, or is planned to. An absent one is empty.
absl::StatusOr<std::string> TextOf(const EditContext& context, const FileChanges& changes,
                                   const std::string& path);

// Plans that one file's references are renamed. A file that cannot be parsed fails only if its
// text holds one of `signs`.
absl::Status RenameReferences(const EditContext& context, const std::string& path,
                              const Renaming& renaming, const std::set<std::string>& signs,
                              FileChanges& changes);

// Texts of which a reference to one of the source's assets holds at least one.
std::set<std::string> SignsOf(const SourceRecord& source, bool with_guids);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_REFERENCES_H_
