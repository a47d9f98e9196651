// The files that a model names by their paths: its buffers, material libraries and images.

#ifndef CONTENT_COOKER_EDITS_MODEL_FILES_H_
#define CONTENT_COOKER_EDITS_MODEL_FILES_H_

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// As of its last link. Empty for a source that names no files.
std::set<std::string> FilesOfModel(const EditContext& context, const std::string& model);

// The models of which that is one of the files.
std::set<std::string> ModelsOfFile(const EditContext& context, const std::string& file);

using Placing = std::function<std::string(const std::string& path)>;

// Gives those of the model's files that it would no longer find once they and it are where `place`
// says. With `changes`, it first plans to rewrite the paths that are text.
absl::StatusOr<std::vector<std::string>> FollowFiles(const EditContext& context,
                                                     const std::string& model, const Placing& place,
                                                     FileChanges* changes);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MODEL_FILES_H_
