// A model anywhere on the disk, as a .glb with its images beside it.

#ifndef CONTENT_COOKER_CONVERT_CONVERT_H_
#define CONTENT_COOKER_CONVERT_CONVERT_H_

#include <map>
#include <string>

#include "cooker/convert/disk_images.h"
#include "cooker/jobs/worker_process.h"

namespace content {

struct ConvertedModel {
  std::string glb;
  std::map<std::string, std::string> images;  // The original files, by the names that `glb` uses.
  Diagnostics diagnostics;                    // Warnings and notes.
};

// `path` is absolute. Writes nothing. Of `settings` it applies only those that glTF lacks, since
// the result is cooked with the others.
absl::StatusOr<ConvertedModel> ConvertModel(const std::string& path, const Kind& kind,
                                            const Settings& settings, WorkerProcess& worker,
                                            const JobLimits& limits, DiskImages& images);

}  // namespace content

#endif  // CONTENT_COOKER_CONVERT_CONVERT_H_
