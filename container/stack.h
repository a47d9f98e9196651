// A base and its layers, as one source. The top layer that has a key wins, also for what the layers
// below it need.

#ifndef CONTENT_CONTAINER_STACK_H_
#define CONTENT_CONTAINER_STACK_H_

#include <memory>
#include <string>
#include <vector>

#include "container/stored_container.h"

namespace content {

struct Layer {
  std::shared_ptr<const StoredContainer> content;
  // What is added to its rows' numbers. It does not change when other layers come and go, so
  // neither does the ResourceKey of a payload that a game holds.
  PerKind<uint32_t> row_shift;
};

// Puts a root or pak on top, with numbers after those of all the others.
void AddLayer(std::shared_ptr<const StoredContainer> content, std::vector<Layer>& layers);

class Stack : public ListedContainer {
 public:
  // From the bottom up. Adds to `faults` whatever a layer needs and those below it lack.
  Stack(std::vector<Layer> layers, Diagnostics& faults);

  // These fail with a ContentError for the first fault.
  static absl::StatusOr<std::shared_ptr<const Stack>> Of(std::vector<Layer> layers);
  static absl::StatusOr<std::shared_ptr<const Stack>> Mount(const std::vector<std::string>& paths);

  std::string name() const override { return NameBelow(layers_.size()); }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override;
  absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const override;
  std::string DescriptorFile(const AssetInfo& asset) const override;

  // The layer that the asset comes from; null if there is no such asset.
  const StoredContainer* HolderOf(const AssetKey& key) const;
  // The content digest, mostly from what the layers record.
  absl::StatusOr<Hash128> Digest() const;

 private:
  struct Held {
    const AssetInfo* asset = nullptr;
    size_t layer = 0;
  };

  std::string NameBelow(size_t layer) const;
  void CheckFit(size_t layer, Diagnostics& faults) const;
  void Apply(size_t layer);
  absl::StatusOr<std::pair<const StoredContainer*, RowId>> Locate(const RowId& row) const;

  std::vector<Layer> layers_;
  size_t applied_ = 0;
  std::map<AssetKey, Held> held_;

  // The digest is the top patch's, and that of each layer above it, less what those replace.
  Hash128 patched_digest_;
  size_t first_after_patches_ = 0;
  std::vector<Held> replaced_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_STACK_H_
