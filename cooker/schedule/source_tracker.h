// Runs a cook's first two stages, scan and identity, and hands what they find to the invalidator.

#ifndef CONTENT_COOKER_SCHEDULE_SOURCE_TRACKER_H_
#define CONTENT_COOKER_SCHEDULE_SOURCE_TRACKER_H_

#include <string>
#include <vector>

#include "cooker/identity/git_state.h"
#include "cooker/scan/scanner.h"
#include "cooker/schedule/configuration.h"

namespace content {

// Who waits for the work in hand. That decides what may be written in the source folders.
enum class Intent : uint8_t {
  kFrozen,   // A cook that goes by the tree alone, and writes nothing there.
  kLook,     // A dry run.
  kWatch,    // Nobody.
  kBarrier,  // A client, which has asked for no change.
  kCook,     // A cook or an edit.
};

// Fails if the folder at `root` is not the one that `was` there.
absl::Status CheckProjectFolder(const std::string& root, const FileStat& was);

class SourceTracker {
 public:
  // `watch` may be null. With `read_only` no file is written.
  SourceTracker(const Project& paths, Catalog& catalog, SourceWatch* watch, bool read_only);

  // Finds what changed, as a new epoch.
  absl::Status Scan(const Hints& hints);
  // For the steps of an edit, which are published together.
  absl::Status ScanWithinEpoch(const Hints& hints);
  // Only looks at files, within the epoch: for our own writes, so that their events find nothing
  // new, and with no paths for what commits have come across. Returns whether any file had changed.
  bool Rescan(const std::vector<std::string>& paths = {});

  // Gives the sources that changed their settings, GUIDs and names, and marks them as pending.
  void AssignIdentity(Intent intent);

  // Gives another try to what failed for a reason that may have passed.
  void Retry();

  // Whether metas may be written now. If not because git is busy, awaits_git() says so.
  bool MayWrite(Intent intent) { return MayWrite(intent, GitStateOf(project())); }
  bool awaits_git() const { return awaits_git_; }
  // Whether identity has work that only time will let it do.
  bool must_look_again() const { return awaits_git_ || is_unfinished_; }

  // Fails if the project has been moved, or its catalog deleted or found damaged.
  absl::Status CheckSurroundings() const;

  // Each is true once after it has happened.
  bool TakeMountsChanged() { return std::exchange(mounts_changed_, false); }
  bool TakeRetried() { return std::exchange(retried_, false); }

  Epoch epoch() const { return epoch_; }
  bool needs_polling() const { return needs_polling_; }
  const Configuration& configuration() const { return configuration_; }
  const Project& project() const { return *configuration_.project; }
  Scanner& scanner() { return scanner_; }
  Invalidator& invalidator() { return invalidator_; }

 private:
  bool MayWrite(Intent intent, GitState git);
  void Dispatch(const Changes& changes);

  Catalog& catalog_;
  const bool read_only_;
  Configuration configuration_;
  const FileStat project_folder_;
  const FileStat catalog_file_;
  Scanner scanner_;
  Invalidator invalidator_;

  Epoch epoch_ = 1;
  bool may_have_changed_sources_ = true;
  bool needs_polling_ = false;
  bool awaits_git_ = false;
  bool is_unfinished_ = false;
  std::optional<Intent> last_intent_;
  bool mounts_changed_ = false;
  bool retried_ = true;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_SOURCE_TRACKER_H_
