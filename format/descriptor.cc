#include "format/descriptor.h"

#include <algorithm>

#include "base/status.h"
#include "format/animation.h"
#include "format/compressed_clip.h"
#include "format/framed.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/scene.h"
#include "format/sprites.h"
#include "format/texture.h"
#include "format/unknown_types.h"

namespace content {

absl::StatusOr<References> ReadReferences(std::string_view descriptor) {
  ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(descriptor));
  References references;
  if (blob.type == AssetType::kModel) {
    ASSIGN_OR_RETURN(const Model model, DecodeModel(descriptor));
    for (const MeshReference& reference : model.mesh_references)
      references.handles.push_back(reference.mesh);
    references.handles.insert(references.handles.end(), model.material_slots.begin(),
                              model.material_slots.end());
  } else {
    ByteReader data(blob.data);
    RETURN_IF_ERROR(ReadFramedReferences(blob, data, references));
  }
  return references;
}

std::string ReplaceReferences(std::string_view descriptor, const References& references) {
  if (absl::StatusOr<Blob> blob = DecodeBlob(descriptor);
      blob.ok() && blob->type != AssetType::kModel) {
    const std::string lists = Serialize(references);
    return std::string(descriptor).replace(kBlobHeaderSize + kDescriptionSize, lists.size(), lists);
  }
  absl::StatusOr<Model> model = DecodeModel(descriptor);
  CHECK(model.ok() &&
        references.handles.size() == model->mesh_references.size() + model->material_slots.size());
  auto next = references.handles.begin();
  for (MeshReference& reference : model->mesh_references) reference.mesh = *next++;
  for (AssetHandle& slot : model->material_slots) slot = *next++;
  return EncodeModel(*model);
}

absl::StatusOr<Bytes> RenumberRows(Bytes descriptor,
                                   const std::function<uint32_t(const RowId& row)>& renumber) {
  ASSIGN_OR_RETURN(References references, ReadReferences(descriptor.view()));
  if (references.rows.empty()) return descriptor;
  for (RowId& row : references.rows) row.index = renumber(row);
  return Bytes(ReplaceReferences(descriptor.view(), references));
}

absl::StatusOr<std::vector<AssetHandle>> DependenciesOf(const VirtualPath& path,
                                                        std::string_view descriptor) {
  ASSIGN_OR_RETURN(References references, ReadReferences(descriptor));
  std::vector<AssetHandle> handles = std::move(references.handles);
  if (DecodeBlob(descriptor)->type == AssetType::kModel)
    handles.push_back({AssetKey::Of(CompanionPath(path)), AssetType::kModelNodes});
  std::sort(handles.begin(), handles.end());
  handles.erase(std::unique(handles.begin(), handles.end()), handles.end());
  return handles;
}

absl::Status CheckDescriptor(std::string_view descriptor, std::span<const ResourceRow> rows) {
  ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(descriptor));
  switch (blob.type) {
    case AssetType::kTexture: {
      ASSIGN_OR_RETURN(const Texture texture, DecodeTexture(descriptor));
      return CheckTextureRow(texture, rows[0]);
    }
    case AssetType::kMesh: {
      ASSIGN_OR_RETURN(const Mesh mesh, DecodeMesh(descriptor));
      return CheckMeshRows(mesh, rows);
    }
    case AssetType::kClip: {
      ASSIGN_OR_RETURN(const Clip clip, DecodeClip(descriptor));
      return CheckClipRow(clip, rows[0]);
    }
    case AssetType::kCompressedClip: {
      ASSIGN_OR_RETURN(const CompressedClip clip, DecodeCompressedClip(descriptor));
      return CheckCompressedClipRow(clip, rows[0]);
    }
    case AssetType::kRaw: {
      ASSIGN_OR_RETURN(const RawAsset raw, DecodeRawAsset(descriptor));
      return CheckRawRow(raw, rows[0]);
    }
    case AssetType::kSkeleton:
      return DecodeSkeleton(descriptor).status();
    case AssetType::kScene:
      return DecodeScene(descriptor).status();
    case AssetType::kData:
      return DecodeDataAsset(descriptor).status();
    case AssetType::kSprites:
      return DecodeSpriteAtlas(descriptor).status();
    case AssetType::kModel:
      return DecodeModel(descriptor).status();
    case AssetType::kModelNodes:
      return DecodeModelNodes(descriptor).status();
    case AssetType::kMaterialTemplate:
    case AssetType::kMaterialInstance:
      return DecodeMaterial(descriptor).status();
    case AssetType::kNone:
      break;
  }
  return UnknownType(blob.type);
}

Hash128 ContentHash(const VirtualPath& path, std::string_view descriptor,
                    std::span<const ResourceRow> rows) {
  absl::StatusOr<References> references = ReadReferences(descriptor);
  CHECK(references.ok());
  for (RowId& row : references->rows) row.index = 0;
  std::string text = Serialize(path, ReplaceReferences(descriptor, *references));
  for (const ResourceRow& row : rows) text += RowIdentity(row);
  return HashBytes(text);
}

}  // namespace content
