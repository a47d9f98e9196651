// Reads many things from a container at once. A daemon's container has its own, quicker way.

#ifndef CONTENT_CLIENT_BATCH_READER_H_
#define CONTENT_CLIENT_BATCH_READER_H_

#include <functional>
#include <optional>
#include <vector>

#include "container/asset_parts.h"

namespace content {

struct PayloadRange {
  RowId id;
  ResourceRow row;
  uint32_t offset = 0;
  uint32_t size = 0;
};

class BatchReader {
 public:
  using PartsSink = std::function<void(std::vector<AssetParts> some)>;

  // Where a container is none itself, one of these reads it an item at a time.
  explicit BatchReader(const Container& container) : container_(container) {}
  virtual ~BatchReader() = default;

  // Leaves out those that are missing. With `with_needs`, what is loaded with them may come too.
  virtual absl::Status ReadAssets(const std::vector<AssetKey>& keys, bool with_needs,
                                  const PartsSink& sink) const;
  // Nothing if that would take any time.
  virtual std::optional<Bytes> ReadAtOnce(const PayloadRange& /*range*/) const {
    return std::nullopt;
  }
  virtual absl::StatusOr<std::vector<Bytes>> ReadRanges(
      const std::vector<PayloadRange>& ranges) const;

 private:
  const Container& container_;
};

absl::StatusOr<Bytes> ReadRange(const Container& container, const PayloadRange& range);

}  // namespace content

#endif  // CONTENT_CLIENT_BATCH_READER_H_
