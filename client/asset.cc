#include "client/asset.h"

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "format/animation.h"
#include "format/descriptor.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh_payloads.h"
#include "format/sprites.h"
#include "format/texture.h"

namespace content {
namespace {

template <class T>
absl::StatusOr<std::any> Held(absl::StatusOr<T> value) {
  RETURN_IF_ERROR(value.status());
  return std::any(*std::move(value));
}

absl::StatusOr<Mesh> DecodeWithIndices(const Asset& asset) {
  ASSIGN_OR_RETURN(Mesh mesh, DecodeMesh(asset.descriptor.view()));
  std::vector<Bytes> payloads;
  payloads.reserve(asset.resources.size());
  for (const Resource& resource : asset.resources) payloads.push_back(resource.bytes);
  RETURN_IF_ERROR(CheckMeshPayloads(mesh, payloads, asset.first_lod));
  return mesh;
}

}  // namespace

absl::StatusOr<std::any> DecodeAsset(const Asset& asset, std::vector<AssetKey>& /*needs*/) {
  const std::string_view bytes = asset.descriptor.view();
  std::vector<ResourceRow> rows;
  rows.reserve(asset.resources.size());
  for (const Resource& resource : asset.resources) rows.push_back(resource.row);
  if (!rows.empty()) RETURN_IF_ERROR(CheckDescriptor(bytes, rows));
  switch (asset.info.type) {
    case AssetType::kTexture:
      return Held(DecodeTexture(bytes));
    case AssetType::kMesh:
      return Held(DecodeWithIndices(asset));
    case AssetType::kModel:
      return Held(DecodeModel(bytes));
    case AssetType::kModelNodes:
      return Held(DecodeModelNodes(bytes));
    case AssetType::kSkeleton:
      return Held(DecodeSkeleton(bytes));
    case AssetType::kClip:
      return Held(DecodeClip(bytes));
    case AssetType::kCompressedClip:
      return Held(DecodeCompressedClip(bytes));
    case AssetType::kScene:
      return Held(DecodeScene(bytes));
    case AssetType::kRaw:
      return Held(DecodeRawAsset(bytes));
    case AssetType::kData:
      return Held(DecodeDataAsset(bytes));
    case AssetType::kSprites:
      return Held(DecodeSpriteAtlas(bytes));
    case AssetType::kMaterialTemplate:
    case AssetType::kMaterialInstance:
    case AssetType::kNone:
      break;
  }
  return Held(DecodeMaterial(bytes));
}

std::optional<ClipView> ClipOf(const Asset& asset) {
  if (asset.resources.empty()) return std::nullopt;
  const std::string_view buffer = asset.resources[0].bytes.view();
  if (const auto* clip = asset.As<CompressedClip>()) return ClipView(*clip, buffer);
  if (const auto* clip = asset.As<Clip>()) return ClipView(*clip, buffer);
  return std::nullopt;
}

absl::StatusOr<Scene> NodesOf(const Asset& asset) {
  if (const auto* scene = asset.As<Scene>()) return *scene;
  const auto* model = asset.As<Model>();
  const auto found = asset.dependencies.find(AssetKey::Of(CompanionPath(asset.info.path)));
  const auto* companion =
      found == asset.dependencies.end() ? nullptr : found->second->As<ModelNodes>();
  if (model == nullptr || companion == nullptr)
    return absl::InvalidArgumentError(
        Cat(asset.info.path.str(), " is not a scene, or a model with its companion"));
  if (companion->nodes.size() != model->nodes.size())
    return ContentError("model-node", "the model and its companion differ in their count of nodes");
  return SceneOf(*model, *companion);
}

}  // namespace content
