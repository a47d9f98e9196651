// What an edit works with. It runs between two steps of the scheduler, so no scan sees it half
// done.

#ifndef CONTENT_COOKER_EDITS_EDIT_CONTEXT_H_
#define CONTENT_COOKER_EDITS_EDIT_CONTEXT_H_

#include <functional>
#include <map>
#include <set>
#include <string>

#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

struct EditContext {
  Catalog& catalog;
  // An edit of content.toml replaces it.
  std::function<const Project&()> project;
  // Looks at those paths again, and gives every changed source its identity. Unless it is a
  // `dry_run`, that may write metas.
  std::function<absl::Status(const std::set<std::string>& paths, bool dry_run)> refresh;
  // Runs a kind's `rename` under the job limits.
  std::function<absl::StatusOr<std::optional<std::string>>(const Kind&, std::string_view bytes,
                                                           const Renaming&)>
      rename_in_worker;
  ProfileId profile = 0;  // Whose links say what uses what.
  // The files that each failing model names, of which its link knows nothing.
  std::map<std::string, std::set<std::string>> files_of_failing;
};

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_EDIT_CONTEXT_H_
