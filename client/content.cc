#include "client/content.h"

#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "client/c_handles.h"

namespace content {
namespace {

thread_local std::string last_error;

AssetKey FromC(const content_key& key) { return std::bit_cast<AssetKey>(key); }
content_bytes ToC(const Bytes& bytes) { return {bytes.view().data(), bytes.size()}; }

}  // namespace

int ToCode(const absl::Status& status) {
  if (status.ok()) return CONTENT_OK;
  last_error = std::string(status.message());
  return absl::IsNotFound(status) ? CONTENT_NOT_FOUND : CONTENT_FAILED;
}

int ToCode(const absl::StatusOr<SourceId>& added, uint16_t* id) {
  if (added.ok() && id != nullptr) *id = *added;
  return ToCode(added.status());
}

}  // namespace content

using content::AssetRef;
using content::FromC;
using content::ToC;
using content::ToCode;

const char* content_error(void) { return content::last_error.c_str(); }

content_loader* content_loader_create(void) { return new content_loader; }
void content_loader_destroy(content_loader* loader) { delete loader; }

int content_loader_add_pak(content_loader* loader, const char* path, uint16_t* id) {
  return ToCode(loader->loader.AddPakFile(path), id);
}
int content_loader_add_root(content_loader* loader, const char* path, uint16_t* id) {
  return ToCode(loader->loader.AddLooseCookedRoot(path), id);
}

int content_loader_add_layer(content_loader* loader, uint16_t id, const char* path) {
  return ToCode(loader->loader.AddPakLayer(id, path));
}

int content_loader_remove_layer(content_loader* loader, uint16_t id, const char* path) {
  return ToCode(loader->loader.RemovePakLayer(id, path));
}

int content_loader_remove_source(content_loader* loader, uint16_t id) {
  return ToCode(loader->loader.RemoveSource(id));
}

int content_loader_resolve(content_loader* loader, const char* path, content_key* key) {
  const absl::StatusOr<content::AssetKey> found = loader->loader.resolver().KeyOf(path);
  *key = std::bit_cast<content_key>(found.value_or(content::AssetKey{}));
  return ToCode(found.status());
}

uint64_t content_loader_load(content_loader* loader, content_key key,
                             content_load_callback callback, void* user) {
  return loader->loader.Load(FromC(key), [=](const absl::StatusOr<AssetRef>& asset) {
    callback(user, ToCode(asset.status()), asset.ok() ? new content_asset{*asset} : nullptr);
  });
}

void content_loader_cancel(content_loader* loader, uint64_t request) {
  loader->loader.Cancel(request);
}

int content_loader_load_now(content_loader* loader, content_key key, content_asset** asset) {
  const absl::StatusOr<AssetRef> loaded = loader->loader.LoadNow(FromC(key));
  *asset = loaded.ok() ? new content_asset{*loaded} : nullptr;
  return ToCode(loaded.status());
}

void content_loader_set_reload_callback(content_loader* loader, content_reload_callback callback,
                                        void* user) {
  loader->loader.SetReloadCallback([=](const content::Reload& reload) {
    std::vector<content_key> keys;
    for (const auto* list : {&reload.changed, &reload.removed, &reload.dependants}) {
      for (const content::AssetInfo& asset : *list)
        keys.push_back(std::bit_cast<content_key>(asset.key));
    }
    if (callback != nullptr) callback(user, reload.generation, keys.data(), keys.size());
  });
}

void content_loader_poll(content_loader* loader, uint32_t wait_ms) {
  loader->loader.Wait(std::chrono::milliseconds(wait_ms));
  loader->loader.Poll();
}

const char* content_asset_path(const content_asset* asset) {
  return asset->asset->info.path.str().c_str();
}
uint8_t content_asset_type(const content_asset* asset) {
  return static_cast<uint8_t>(asset->asset->info.type);
}
content_bytes content_asset_descriptor(const content_asset* asset) {
  return ToC(asset->asset->descriptor);
}
size_t content_asset_resource_count(const content_asset* asset) {
  return asset->asset->resources.size();
}

content_bytes content_asset_resource(const content_asset* asset, size_t index,
                                     uint64_t* resource_key) {
  if (index >= asset->asset->resources.size()) return {};
  const content::Resource& resource = asset->asset->resources[index];
  if (resource_key != nullptr) *resource_key = resource.key.value;
  return ToC(resource.bytes);
}

content_asset* content_asset_dependency(const content_asset* asset, content_key key) {
  const auto found = asset->asset->dependencies.find(FromC(key));
  return found == asset->asset->dependencies.end() ? nullptr : new content_asset{found->second};
}

void content_asset_release(content_asset* asset) { delete asset; }
