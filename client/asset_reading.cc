#include "client/asset_reading.h"

#include <algorithm>
#include <set>

#include "base/byte_source.h"
#include "base/status.h"
#include "base/text.h"
#include "container/listed_container.h"
#include "format/mesh.h"
#include "format/texture.h"
#include "format/unknown_types.h"

namespace content {
namespace {

bool CanDecode(AssetType type, const Decoders& decoders) {
  return IsKnownType(type) || decoders.contains(type);
}

// The smallest mips come first in the payload, so those wanted are its start.
uint32_t CutMips(const Texture& texture, uint32_t largest_side, uint32_t& size) {
  uint32_t first = 0;
  while (first + 1 < texture.mips.size() &&
         std::max(texture.mips[first].width, texture.mips[first].height) > largest_side)
    ++first;
  if (first == 0) return 0;
  uint64_t end = 0;
  for (size_t level = first; level < texture.mips.size(); ++level)
    end = std::max(end, uint64_t{texture.mips[level].offset} + texture.mips[level].size);
  size = static_cast<uint32_t>(std::min<uint64_t>(end, size));
  return first;
}

uint32_t CutLods(const Mesh& mesh, uint32_t finest, std::vector<uint32_t>& sizes) {
  std::vector<uint32_t> kept(sizes.size());
  const auto keep = [&](uint32_t row) { kept[row] = sizes[row]; };
  size_t first_lod = 0;
  for (const Submesh& submesh : mesh.submeshes) {
    const size_t first = std::min<size_t>(finest, submesh.lods.size());
    first_lod = std::max(first_lod, first);
    keep(submesh.vertices.row);
    for (const VertexBuffer& target : submesh.targets) keep(target.row);
    for (size_t level = std::max<size_t>(first, 1); level <= submesh.lods.size(); ++level)
      keep(submesh.lods[level - 1].index_row);
    if (first == 0) keep(submesh.index_row);
    if (first == 0 && submesh.meshlets) {
      for (const uint32_t row :
           {submesh.meshlets->row, submesh.meshlets->vertex_row, submesh.meshlets->triangle_row})
        keep(row);
    }
  }
  if (first_lod > 0) sizes = std::move(kept);
  return static_cast<uint32_t>(first_lod);
}

absl::StatusOr<Bytes> Join(const Bytes& start, const Bytes& rest, size_t alignment) {
  if (start.size() == 0) return rest;
  const size_t size = start.size() + rest.size();
  if (start.view().end() == rest.view().begin())
    return Bytes({start.view().data(), size},
                 std::make_shared<std::pair<Bytes, Bytes>>(start, rest));
  return MakeBytes(size, alignment, [&](char* out) {
    rest.view().copy(out + start.view().copy(out, start.size()), rest.size());
    return absl::OkStatus();
  });
}

void PageIn(std::string_view bytes) {
  constexpr size_t kSmallestPage = 4096;
  const volatile char* data = bytes.data();
  for (size_t at = 0; at < bytes.size(); at += kSmallestPage) static_cast<void>(+data[at]);
  if (!bytes.empty()) static_cast<void>(+data[bytes.size() - 1]);
}

// Neighbours in a pak share a block, which is then expanded once.
void SortAsStored(const ListedContainer& container, std::vector<AssetKey>& keys) {
  std::vector<std::pair<const AssetInfo*, AssetKey>> placed;
  placed.reserve(keys.size());
  for (const AssetKey& key : keys) placed.emplace_back(container.AssetOf(key), key);
  std::sort(placed.begin(), placed.end());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = placed[i].second;
}

}  // namespace

Detail Detail::Either(const Detail& other) const {
  return {std::max(largest_mip_side, other.largest_mip_side),
          std::min(finest_lod, other.finest_lod), is_paged_in || other.is_paged_in};
}

Detail Detail::Both(const Detail& other) const {
  return {std::min(largest_mip_side, other.largest_mip_side),
          std::max(finest_lod, other.finest_lod), is_paged_in && other.is_paged_in};
}

AssetReading::AssetReading(ReadOrder order, AssetParts parts)
    : order_(std::move(order)), asset_(std::make_shared<LoadedAsset>()) {
  LoadedAsset& asset = *asset_;
  for (const AssetHandle& handle : parts.StrongNeeds()) {
    if (CanDecode(handle.type, *order_.decoders)) asset.needs.push_back(handle.key);
  }
  asset.info = std::move(parts.info);
  asset.source = order_.source;
  asset.descriptor = std::move(parts.descriptor);
  if (!CanDecode(asset.info.type, *order_.decoders)) return;
  for (size_t i = 0; i < parts.rows.size(); ++i)
    asset.resources.push_back(
        {ResourceKey::Of(order_.source, parts.references.rows[i]), parts.rows[i]});

  const std::vector<uint32_t> sizes = SizesWanted();
  for (size_t i = 0; i < sizes.size(); ++i) {
    Resource& resource = asset.resources[i];
    if (i < order_.earlier.size() &&
        RowIdentity(order_.earlier[i].row) == RowIdentity(resource.row))
      resource.bytes = order_.earlier[i].bytes.Slice(0, sizes[i]);
    if (i < parts.payloads.size() && resource.bytes.size() < sizes[i])
      resource.bytes = parts.payloads[i].value_or(resource.bytes).Slice(0, sizes[i]);
    const auto held = static_cast<uint32_t>(resource.bytes.size());
    if (held == sizes[i]) continue;
    missing_.push_back({resource.key.row(), resource.row, held, sizes[i] - held});
    resource_of_.push_back(i);
  }
  supplied_.resize(missing_.size());
}

// A descriptor that does not decode is wanted whole, and fails later.
std::vector<uint32_t> AssetReading::SizesWanted() {
  LoadedAsset& asset = *asset_;
  const Detail& wanted = order_.detail;
  std::vector<uint32_t> sizes;
  sizes.reserve(asset.resources.size());
  for (const Resource& resource : asset.resources) sizes.push_back(resource.row.size);
  if (asset.info.type == AssetType::kTexture && wanted.largest_mip_side != UINT32_MAX) {
    if (const absl::StatusOr<Texture> texture = DecodeTexture(asset.descriptor.view());
        texture.ok())
      asset.first_mip = CutMips(*texture, wanted.largest_mip_side, sizes[0]);
  }
  if (asset.info.type == AssetType::kMesh && wanted.finest_lod != 0) {
    if (const absl::StatusOr<Mesh> mesh = DecodeMesh(asset.descriptor.view()); mesh.ok())
      asset.first_lod = CutLods(*mesh, wanted.finest_lod, sizes);
  }
  asset.own = {asset.first_mip == 0 ? UINT32_MAX : wanted.largest_mip_side, asset.first_lod,
               wanted.is_paged_in || sizes.empty()};
  return sizes;
}

absl::Status AssetReading::JoinSupplied() {
  for (size_t i = 0; i < missing_.size(); ++i) {
    Bytes& bytes = asset_->resources[resource_of_[i]].bytes;
    ASSIGN_OR_RETURN(bytes, Join(bytes, supplied_[i], PayloadAlignment(missing_[i].id.kind)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<LoadedAsset>> AssetReading::Decode(const std::string& place) && {
  LoadedAsset& asset = *asset_;
  const auto refuse = [&](const absl::Status& why) {
    return absl::InvalidArgumentError(
        Cat(asset.info.path.str(), " in ", place, ": ", std::string(why.message())));
  };
  const Decoders& decoders = *order_.decoders;
  if (!CanDecode(asset.info.type, decoders)) return refuse(UnknownType(asset.info.type));
  RETURN_IF_ERROR(JoinSupplied());
  if (order_.detail.is_paged_in) {
    for (const Resource& resource : asset.resources) PageIn(resource.bytes.view());
  }
  std::vector<AssetKey>& needs = asset.needs;
  const auto own = decoders.find(asset.info.type);
  absl::StatusOr<std::any> value =
      own == decoders.end() ? DecodeAsset(asset, needs) : own->second(asset, needs);
  if (!value.ok()) return refuse(value.status());
  asset.value = *std::move(value);
  // Their order is kept, since what is used together is often stored together.
  std::set<AssetKey> seen;
  std::erase_if(needs, [&](const AssetKey& key) { return !seen.insert(key).second; });
  return std::move(asset_);
}

absl::StatusOr<std::shared_ptr<LoadedAsset>> ReadAndDecode(const MountedSource& source,
                                                           ReadOrder order) {
  ASSIGN_OR_RETURN(AssetParts parts, ReadParts(*source.container, order.key));
  AssetReading reading(std::move(order), std::move(parts));
  for (size_t i = 0; i < reading.missing().size(); ++i) {
    ASSIGN_OR_RETURN(Bytes bytes, ReadRange(*source.container, reading.missing()[i]));
    reading.Supply(i, std::move(bytes));
  }
  ASSIGN_OR_RETURN(std::shared_ptr<LoadedAsset> asset, std::move(reading).Decode(source.path));
  if (const auto* listed = dynamic_cast<const ListedContainer*>(source.container.get()))
    SortAsStored(*listed, asset->needs);
  return asset;
}

}  // namespace content
