#ifndef CONTENT_COOKER_CONVERT_DISK_IMAGES_H_
#define CONTENT_COOKER_CONVERT_DISK_IMAGES_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace content {

// The search for a model's images, on the disk instead of among a project's sources. It lists each
// folder once.
class DiskImages {
 public:
  // `model` is absolute, and so is the answer. Adds any warning to `diagnostics`.
  std::optional<std::string> Find(const std::string& model, const std::string& written,
                                  Diagnostics& diagnostics);

 private:
  struct Folder {
    std::multimap<std::string, std::string> by_folded_name;  // Paths of files and folders.
    std::vector<std::string> subfolders;
  };

  const Folder& List(const std::string& path);
  std::vector<std::string> InAnyCase(const std::string& path);
  void AddNamed(const std::string& folder, const std::string& name, size_t steps_down,
                std::vector<std::string>& found);

  std::map<std::string, Folder> folders_;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONVERT_DISK_IMAGES_H_
