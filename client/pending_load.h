// One asset on its way, and who wants it how much. For the loader's own thread.

#ifndef CONTENT_CLIENT_PENDING_LOAD_H_
#define CONTENT_CLIENT_PENDING_LOAD_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client/asset_reading.h"
#include "client/priority_queue.h"

namespace content {

struct PendingLoad;

// A request's, or another load's, hold on a load. A load goes on for as long as it has one, with
// the highest of their priorities.
class Want {
 public:
  Want() = default;
  Want(std::shared_ptr<PendingLoad> load, int priority);
  Want(Want&& other) noexcept = default;
  Want& operator=(Want&& other) noexcept;
  ~Want();

  const std::shared_ptr<PendingLoad>& load() const { return load_; }
  void SetPriority(int priority) { *this = Want(load_, priority); }

 private:
  std::shared_ptr<PendingLoad> load_;
  int priority_ = 0;
};

struct PendingLoad {
  AssetKey key;
  Detail detail;
  LoadPriority priority;
  bool is_dependency = false;
  std::shared_ptr<const void> ticket;  // Of the step that it is in; a new one ends the last.
  std::map<int, size_t> wants;         // How many there are of each priority.
  std::shared_ptr<LoadedAsset> decoded;
  std::vector<Want> needs;
  size_t missing = 0;
  std::vector<std::function<void()>> waiters;
  std::optional<absl::StatusOr<AssetRef>> result;
};

}  // namespace content

#endif  // CONTENT_CLIENT_PENDING_LOAD_H_
