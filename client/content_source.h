// Content that changes, such as a daemon's.

#ifndef CONTENT_CLIENT_CONTENT_SOURCE_H_
#define CONTENT_CLIENT_CONTENT_SOURCE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/container.h"

namespace content {

struct SourceChange {
  std::shared_ptr<const Container> container;  // The new generation.
  uint64_t generation = 0;
  std::vector<AssetInfo> changed;  // Or added.
  std::vector<AssetInfo> removed;
  bool start_afresh = false;  // What changed is not known.
};

class ContentSource {
 public:
  virtual ~ContentSource() = default;

  // A path or an address. Two sources with the same one are one mount.
  virtual std::string path() const = 0;
  // Called once, for the first generation. From then until it is destroyed, the source calls
  // `wake`, on any thread, when it has a change.
  virtual std::shared_ptr<const Container> Start(std::function<void()> wake) = 0;
  // The oldest that has not been taken. Never blocks.
  virtual std::optional<SourceChange> TakeChange() = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_CONTENT_SOURCE_H_
