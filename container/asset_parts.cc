#include "container/asset_parts.h"

#include "base/status.h"
#include "container/listed_container.h"
#include "format/descriptor.h"
#include "format/model.h"

namespace content {

std::vector<AssetHandle> AssetParts::StrongNeeds() const {
  std::vector<AssetHandle> handles = references.handles;
  for (const uint32_t position : references.weak) handles[position] = {};
  std::erase_if(handles, [](const AssetHandle& handle) { return handle.key.empty(); });
  if (info.type == AssetType::kModel)
    handles.push_back({AssetKey::Of(CompanionPath(info.path)), AssetType::kModelNodes});
  return handles;
}

absl::StatusOr<AssetParts> ReadParts(const Container& container, const AssetKey& key) {
  AssetParts parts;
  const auto* listed = dynamic_cast<const ListedContainer*>(&container);
  const AssetInfo* known = listed == nullptr ? nullptr : listed->AssetOf(key);
  ASSIGN_OR_RETURN(parts.info, known == nullptr ? container.Find(key) : *known);
  ASSIGN_OR_RETURN(parts.descriptor, container.ReadDescriptor(key));
  ASSIGN_OR_RETURN(parts.references, ReadReferences(parts.descriptor.view()));
  ASSIGN_OR_RETURN(parts.rows, container.ReadRows(parts.references.rows));
  return parts;
}

}  // namespace content
