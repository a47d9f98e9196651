#include "cooker/publish/mod_content.h"

#include "base/status.h"
#include "format/descriptor.h"

namespace content {
namespace {

// Is set in the numbers of the base's rows, so that the root's own keep theirs.
constexpr uint32_t kInBase = uint32_t{1} << 31;

RowId InHolder(const RowId& row) { return {row.kind, row.index & ~kInBase}; }

}  // namespace

ModContent::ModContent(std::shared_ptr<const Container> own, std::shared_ptr<const Container> base)
    : own_(std::move(own)), base_(std::move(base)) {
  both_.Add({.container = own_});
  both_.Add({.container = base_});
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> ModContent::Resolve(
    const std::vector<std::string>& names) const {
  ASSIGN_OR_RETURN(auto matches, both_.Resolve(names));
  std::vector<std::optional<AssetInfo>> found(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (auto& match = matches[i]) found[i] = std::move(match->asset);
  }
  return found;
}

absl::StatusOr<Bytes> ModContent::ReadDescriptor(const AssetKey& key) const {
  absl::StatusOr<Bytes> own = own_->ReadDescriptor(key);
  if (!absl::IsNotFound(own.status())) return own;
  ASSIGN_OR_RETURN(Bytes descriptor, base_->ReadDescriptor(key));
  return RenumberRows(std::move(descriptor), [](const RowId& row) { return row.index | kInBase; });
}

const Container& ModContent::HolderOf(const RowId& row) const {
  return (row.index & kInBase) == 0 ? *own_ : *base_;
}

absl::StatusOr<ResourceRow> ModContent::ReadRow(const RowId& row) const {
  return HolderOf(row).ReadRow(InHolder(row));
}

absl::StatusOr<Bytes> ModContent::ReadPayload(const RowId& row) const {
  return HolderOf(row).ReadPayload(InHolder(row));
}

absl::StatusOr<Bytes> ModContent::ReadPayloadRange(const RowId& row, uint64_t offset,
                                                   uint64_t size) const {
  return HolderOf(row).ReadPayloadRange(InHolder(row), offset, size);
}

absl::Status ModContent::StreamPayload(const RowId& row, const ChunkSink& sink) const {
  return HolderOf(row).StreamPayload(InHolder(row), sink);
}

}  // namespace content
