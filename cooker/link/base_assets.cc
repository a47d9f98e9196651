#include "cooker/link/base_assets.h"

#include <charconv>

#include "base/path.h"
#include "format/mesh.h"
#include "format/model.h"

namespace content {
namespace {

std::optional<std::vector<AssetHandle>> SlotsOf(const Container& base, const std::string& mesh) {
  const std::string parts = DirName(mesh);
  std::vector<AssetKey> models = {
      AssetKey::Of(VirtualPath::Trusted(WithoutExtension(parts) + ".model"))};
  for (const AssetInfo& part : base.ListAll({.prefix = parts + "/"}).value_or(Listing{}).assets) {
    if (part.type == AssetType::kModel) models.push_back(part.key);
  }
  for (const AssetKey& key : models) {
    const Model model = DecodeModel(DescriptorInBase(base, key)).value_or(Model{});
    for (const MeshReference& reference : model.mesh_references) {
      const auto first = model.material_slots.begin() + reference.slot_offset;
      if (reference.mesh.key == AssetKey::Of(VirtualPath::Trusted(mesh)))
        return std::vector(first, first + reference.slot_count);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string DescriptorInBase(const Container& base, const AssetKey& key) {
  return std::string(base.ReadDescriptor(key).value_or(Bytes()).view());
}

std::vector<AssetHandle> MaterialsInBase(const Container& base, const AssetInfo& mesh) {
  if (auto slots = SlotsOf(base, mesh.path.str())) return *std::move(slots);
  // Lid.1.mesh is one primitive of Lid.mesh.
  const std::string stem = WithoutExtension(mesh.path.str());
  const std::string number = Extension(stem);
  size_t primitive = SIZE_MAX;
  if (number.size() > 1) std::from_chars(&number[1], number.data() + number.size(), primitive);
  const auto whole = SlotsOf(base, WithoutExtension(stem) + ".mesh");
  if (whole && primitive < whole->size()) return {(*whole)[primitive]};
  return std::vector<AssetHandle>(
      DecodeMesh(DescriptorInBase(base, mesh.key)).value_or(Mesh{}).submeshes.size());
}

std::optional<TextureUsage> UsageInBase(const Container& base, const VirtualPath& texture) {
  const absl::StatusOr<Texture> found =
      DecodeTexture(DescriptorInBase(base, AssetKey::Of(texture)));
  return found.ok() ? std::optional(found->usage) : std::nullopt;
}

}  // namespace content
