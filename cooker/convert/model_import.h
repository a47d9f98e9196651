// What `contentctl import` does to a project's sources. Their metas come from the next cook.

#ifndef CONTENT_COOKER_CONVERT_MODEL_IMPORT_H_
#define CONTENT_COOKER_CONVERT_MODEL_IMPORT_H_

#include <set>
#include <string>
#include <vector>

#include "cooker/convert/convert.h"
#include "cooker/project/project.h"

namespace content {

struct ImportedModel {
  std::vector<std::string> sources;  // Its images and then itself, relative to the project.
  Diagnostics diagnostics;           // Warnings and notes.
};

class ModelImport {
 public:
  // `folder` is relative to the project. The others must outlive this.
  ModelImport(const Project& project, std::string folder, bool force, WorkerProcess& worker)
      : project_(project), folder_(std::move(folder)), force_(force), worker_(worker) {}

  // Converts one file, and writes all of the result or none. Even with `force` it never replaces
  // the file itself, or what an earlier one was converted to.
  absl::StatusOr<ImportedModel> Add(const std::string& file);

 private:
  absl::Status CheckMayReplace(const std::string& source) const;

  const Project& project_;
  const std::string folder_;
  const bool force_;
  WorkerProcess& worker_;
  DiskImages images_;
  std::set<std::string> placed_;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONVERT_MODEL_IMPORT_H_
