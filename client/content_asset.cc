// The C API's calls on an asset of any type.

#include "client/c_handles.h"
#include "format/descriptor.h"

using content::AnyIsNull;
using content::Give;
using content::ToC;

namespace {

const std::vector<content::AssetHandle>& ReferencesOf(const content_asset& handle) {
  std::call_once(handle.has_references, [&] {
    handle.references =
        content::DependenciesOf(handle.asset->info.path, handle.asset->descriptor.view())
            .value_or(std::vector<content::AssetHandle>());
  });
  return handle.references;
}

}  // namespace

const char* content_asset_path(const content_asset* asset) {
  return AnyIsNull(asset) ? "" : asset->asset->info.path.str().c_str();
}

uint8_t content_asset_type(const content_asset* asset) {
  return AnyIsNull(asset) ? 0 : static_cast<uint8_t>(asset->asset->info.type);
}

int content_asset_get_info(const content_asset* asset, content_asset_info* info) {
  if (AnyIsNull(asset)) return CONTENT_FAILED;
  content_asset_info known = ToC(asset->asset->info);
  known.source_id = asset->asset->source;
  return Give(known, info);
}

content_bytes content_asset_descriptor(const content_asset* asset) {
  return AnyIsNull(asset) ? content_bytes{} : ToC(asset->asset->descriptor.view());
}

size_t content_asset_resource_count(const content_asset* asset) {
  return AnyIsNull(asset) ? 0 : asset->asset->resources.size();
}

content_bytes content_asset_resource(const content_asset* asset, size_t index,
                                     uint64_t* resource_key) {
  content_resource resource{sizeof resource};
  if (content_asset_get_resource(asset, index, &resource) == CONTENT_OK && resource_key != nullptr)
    *resource_key = resource.resource_key;
  return resource.bytes;
}

int content_asset_get_resource(const content_asset* asset, size_t index,
                               content_resource* resource) {
  if (AnyIsNull(asset)) return CONTENT_FAILED;
  if (index >= asset->asset->resources.size()) return content::PastTheLast();
  const auto& [key, row, bytes] = asset->asset->resources[index];
  return Give({.is_texture = row.kind == content::ResourceKind::kTexture ? 1U : 0U,
               .hash = row.hash,
               .resource_key = key.value,
               .bytes = ToC(bytes.view()),
               .whole_size = row.size,
               .row = key.row().index,
               .usage = static_cast<uint32_t>(row.usage),
               .stride = row.stride,
               .width = row.width,
               .height = row.height,
               .mip_count = row.mips,
               .format = static_cast<uint32_t>(row.format)},
              resource);
}

size_t content_asset_reference_count(const content_asset* asset) {
  return AnyIsNull(asset) ? 0 : ReferencesOf(*asset).size();
}

int content_asset_get_reference(const content_asset* asset, size_t index,
                                content_reference* reference) {
  if (AnyIsNull(asset)) return CONTENT_FAILED;
  if (index >= ReferencesOf(*asset).size()) return content::PastTheLast();
  const auto& [key, type] = ReferencesOf(*asset)[index];
  return Give({0, static_cast<uint32_t>(type), ToC(key),
               asset->asset->dependencies.contains(key) ? 1U : 0U},
              reference);
}

content_asset* content_asset_dependency(const content_asset* asset, content_key key) {
  if (AnyIsNull(asset)) return nullptr;
  const auto found = asset->asset->dependencies.find(content::FromC(key));
  return found == asset->asset->dependencies.end() ? nullptr : new content_asset{found->second};
}

content_asset* content_asset_retain(const content_asset* asset) {
  return AnyIsNull(asset) ? nullptr : new content_asset{asset->asset};
}

void content_asset_release(content_asset* asset) { delete asset; }
