// The files that a model names by their paths: its buffers, material libraries and images.

#ifndef CONTENT_COOKER_EDITS_MODEL_FILES_H_
#define CONTENT_COOKER_EDITS_MODEL_FILES_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// For EditContext::files_of_failing. It reads the models, where they are text.
std::map<std::string, std::set<std::string>> FindFilesOfFailing(const EditContext& context);

// As of its last link. Empty for a source that names no files.
std::set<std::string> FilesOfModel(const EditContext& context, const std::string& model);

// The models of which that is one of the files.
std::set<std::string> ModelsOfFile(const EditContext& context, const std::string& file);

// The models that search for an image of that file name, and could take a file at `place` for it.
// Each with the image that it has now.
std::map<std::string, std::string> ModelsMisledBy(const EditContext& context,
                                                  const std::string& file,
                                                  const std::string& place);

using Placing = std::function<std::string(const std::string& path)>;

// Gives those of the model's files that it would no longer find once they and it are where `place`
// says. With `changes`, it first plans to rewrite the paths that are text.
absl::StatusOr<std::vector<std::string>> FollowFiles(const EditContext& context,
                                                     const std::string& model, const Placing& place,
                                                     FileChanges* changes);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MODEL_FILES_H_
