// A list of renames that happens wholly or not at all. A failure takes back those that were done,
// and after a crash the next start does the rest, from a journal. Paths are absolute.

#ifndef CONTENT_COOKER_EDITS_RENAMES_H_
#define CONTENT_COOKER_EDITS_RENAMES_H_

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/status.h"

namespace content {

class Renames {
 public:
  explicit Renames(std::string project) : project_(std::move(project)) {}
  Renames(const Renames&) = delete;
  ~Renames();

  // It never replaces anything.
  void Move(const std::string& from, const std::string& to) { steps_.push_back({from, to}); }
  // Writes both texts to spare files at once, so that neither doing nor undoing needs room. Only a
  // file that still holds `before` is replaced.
  absl::Status Write(const std::string& path, const std::optional<std::string>& before,
                     const std::string& after, std::string spare_folder);

  absl::Status Run();

  static void FinishInterrupted(const std::string& project);

 private:
  struct Step {
    std::string from;
    std::string to;
    std::string backup;  // Of what it replaces, if it does.
    Hash128 replaces;

    absl::Status Do(std::vector<std::string>& made_folders) const;
    absl::Status Undo() const;
    void Fields(auto& f) { f(from, to, backup, replaces); }
  };

  const std::string project_;
  std::vector<Step> steps_;
  std::set<std::string> spares_;
};

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_RENAMES_H_
