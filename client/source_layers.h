// The layers of one root or pak that a loader has mounted.

#ifndef CONTENT_CLIENT_SOURCE_LAYERS_H_
#define CONTENT_CLIENT_SOURCE_LAYERS_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/content_source.h"
#include "client/pak_data.h"
#include "container/stack.h"

namespace content {

class SourceLayers {
 public:
  // Fails if `base` is itself a layer that needs something.
  static absl::StatusOr<SourceLayers> Of(std::shared_ptr<const StoredContainer> base);

  static PakData WholeFile(const std::string& path);
  static absl::StatusOr<std::unique_ptr<StoredContainer>> Open(const PakData& pak, bool check_crc);

  bool Has(const std::string& path) const { return PositionOf(path) < layers_.size(); }
  const std::vector<AssetInfo>& assets() const { return current_->assets(); }

  // Of a pak that has the name of the base, or of a layer.
  absl::Status CheckIsSame(const PakData& pak, bool is_base) const;

  // These change nothing if they fail.
  absl::StatusOr<SourceChange> Add(const PakData& data, bool check_crc);
  absl::StatusOr<SourceChange> Remove(const std::string& path);

 private:
  SourceLayers() = default;
  size_t PositionOf(const std::string& path) const;
  absl::StatusOr<SourceChange> Become(std::vector<Layer> layers, const StoredContainer& differing);

  std::vector<Layer> layers_;
  std::vector<std::string> places_;  // One for each; the base's is empty.
  std::shared_ptr<const ListedContainer> current_;
  uint64_t generation_ = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_SOURCE_LAYERS_H_
