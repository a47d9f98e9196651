// Finds out whether someone has deleted or changed a stage's descriptors.

#ifndef CONTENT_COOKER_PUBLISH_STAGE_AUDIT_H_
#define CONTENT_COOKER_PUBLISH_STAGE_AUDIT_H_

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/folder_events.h"
#include "cooker/publish/root_state.h"
#include "format/index_view.h"
#include "index/root_table.h"

namespace content {

class StageAudit {
 public:
  // With `watch`, a stage is checked in full once, and after that only where something happened.
  StageAudit(std::string folder, bool watch);

  // In a large root, a usual audit looks only into folders whose entries have changed. So it finds
  // any file that was deleted or replaced, but not one that was written in place.
  enum class Depth : uint8_t { kUsual, kEveryFile };

  // `table` reads the stage's generation, and its index must be whole. Advances the stage's times.
  bool IsWhole(Stage& stage, const RootTable& table, Depth depth);
  void Forget(const std::string& stage);

 private:
  void ReadEvents();
  bool CheckAll(Stage& stage, Depth depth);
  bool CheckEntries(const IndexView& index, size_t begin, size_t end, const Stage& stage,
                    bool by_folder);
  bool CheckBelow(const std::string& path, const Stage& stage, const RootTable& table);
  bool CheckDescriptor(const AssetRecord& asset, const Stage& stage);
  bool CheckFile(const File& folder, const std::string& name, const IndexView::Entry& entry,
                 int64_t trusted_ns);
  void WatchFoldersOf(std::string_view file, const Stage& stage);

  std::string folder_;
  std::optional<FolderEvents> events_;
  size_t watch_budget_ = 0;
  bool has_warned_ = false;
  std::map<std::string, std::set<std::string>> suspects_;  // Has an entry for each watched stage.

  // For the audit in progress.
  std::set<std::string> watched_;
  std::atomic<bool> read_any_ = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_STAGE_AUDIT_H_
