#include "format/framed.h"
#include "format/unknown_types.h"

namespace content {

absl::Status ReadFramedReferences(const Blob& blob, ByteReader& data, References& references) {
  if (blob.description.size() != kDescriptionSize)
    return ContentError("blob-size", Cat("the description is not ", kDescriptionSize, " bytes"));
  data(references);
  if (!data.ok())
    return ContentError("blob-count", "a list of references runs past the descriptor's end");
  for (const AssetHandle& handle : references.handles) {
    if (handle.key.empty() || !IsTypeNumber(handle.type))
      return ContentError("blob-reference", "a handle has no key or no type");
  }
  for (const uint32_t position : references.weak) {
    if (position >= references.handles.size())
      return ContentError("blob-reference", "a weak reference names no handle");
  }
  for (const RowId& row : references.rows) {
    if (row.kind > ResourceKind::kTexture)
      return ContentError("blob-reference", "a row is neither a buffer's nor a texture's");
  }
  return absl::OkStatus();
}

absl::Status WrongBlobType(AssetType found, AssetType wanted) {
  return ContentError("blob-type",
                      Cat("the asset is a ", TypeLabel(found), ", not a ", AssetTypeName(wanted)));
}

bool NamesRow(const References& references, uint32_t position, ResourceKind kind) {
  return position < references.rows.size() && references.rows[position].kind == kind;
}

bool NamesHandle(const References& references, uint32_t position, AssetType type) {
  return position < references.handles.size() && references.handles[position].type == type;
}

}  // namespace content
