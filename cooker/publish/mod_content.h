// One generation of a mod: the project's root as a layer of its base.

#ifndef CONTENT_COOKER_PUBLISH_MOD_CONTENT_H_
#define CONTENT_COOKER_PUBLISH_MOD_CONTENT_H_

#include <memory>

#include "container/virtual_path_resolver.h"

namespace content {

class ModContent : public Container {
 public:
  ModContent(std::shared_ptr<const Container> own, std::shared_ptr<const Container> base);

  std::string name() const override { return own_->name(); }
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override;
  absl::StatusOr<Listing> List(const ListQuery& query) const override { return both_.List(query); }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override;
  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override;
  absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const override;

 private:
  const Container& HolderOf(const RowId& row) const;

  std::shared_ptr<const Container> own_;
  std::shared_ptr<const Container> base_;
  VirtualPathResolver both_;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_MOD_CONTENT_H_
