// `contentctl mv`.

#ifndef CONTENT_COOKER_EDITS_MOVE_H_
#define CONTENT_COOKER_EDITS_MOVE_H_

#include <optional>
#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

struct MoveRequest {
  std::vector<std::string> from;  // Files and folders.
  std::string to;                 // As with mv(1), a folder means into it.
  // A model's own files go along, its paths are rewritten, and it may not break. By default the
  // version of content.toml says.
  std::optional<bool> keep_models;
  bool force = false;  // It may break after all.

  bool KeepsModels(const Config& config) const;
};

// The moves that were asked for come first, in order.
absl::StatusOr<FileChanges> PlanMove(const EditContext& context, const MoveRequest& request);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MOVE_H_
