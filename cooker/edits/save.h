// An editor's reading and saving of one file in the source folders.

#ifndef CONTENT_COOKER_EDITS_SAVE_H_
#define CONTENT_COOKER_EDITS_SAVE_H_

#include <string>
#include <string_view>

#include "cooker/edits/file_changes.h"

namespace content {

// SHA-256 in lower-case hex, which an editor can also work out itself.
std::string HashOfSource(std::string_view bytes);

absl::StatusOr<std::string> ReadSource(const Project& project, const std::string& path);

// Aborted unless the file has that hash, or with none does not exist.
absl::StatusOr<FileChanges> PlanSave(const Project& project, const std::string& path,
                                     std::string bytes, const std::string& hash);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_SAVE_H_
