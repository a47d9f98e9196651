// Keeps references by path true when sources are moved.

#ifndef CONTENT_COOKER_EDITS_MOVED_REFERENCES_H_
#define CONTENT_COOKER_EDITS_MOVED_REFERENCES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/edits/edit_context.h"
#include "index/source_table.h"

namespace content {

struct MoveReport {
  std::string path;  // The new one.
  std::vector<std::string> rewritten;
  Diagnostics diagnostics;  // Of files whose references could not be rewritten.
};

class MovedReferences {
 public:
  // Before the move, with every source identified: finds the files that name any asset from `from`,
  // a source or a folder. Fails if one of them is read-only.
  static absl::StatusOr<MovedReferences> Find(const EditContext& context, const std::string& from);

  // After it, with every source identified again. If it fails, no file has changed.
  absl::StatusOr<MoveReport> Rewrite(const EditContext& context, const std::string& to) const;

 private:
  std::string from_;
  std::map<std::string, std::string> sources_;  // That move, by the names of their main assets.
  std::vector<std::string> referrers_;
};

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MOVED_REFERENCES_H_
