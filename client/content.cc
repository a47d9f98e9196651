#include "client/content.h"

#include <array>
#include <string>

#include "base/system.h"
#include "base/text.h"
#include "base/version.h"
#include "client/c_handles.h"
#include "container/listing.h"

namespace content {
namespace {

// MinGW frees a thread's variables before it runs their destructors, so this has none.
thread_local std::array<char, 8192> last_error;

LoadOptions OptionsOf(const content_load_options* given) {
  const content_load_options options = Take(given);
  return {options.priority, options.largest_mip_side, options.finest_lod, options.page_in != 0};
}

// It takes charge of releasing the bytes, whatever comes of it.
absl::StatusOr<PakData> PakOf(const content_pak_data* given) {
  const content_pak_data pak = Take(given);
  const std::shared_ptr<const void> owner(pak.user, [release = pak.release](void* user) {
    if (release != nullptr) release(user);
  });
  if (pak.name == nullptr) return absl::InvalidArgumentError("a pak needs a name");
  if (pak.read != nullptr)
    return PakData::ReadThrough(
        pak.name, pak.length, [pak, owner](uint64_t offset, std::span<char> out) {
          const int code = pak.read(pak.user, offset, out.data(), out.size());
          return code == 0 ? absl::OkStatus()
                           : absl::DataLossError(Cat("the read of ", out.size(),
                                                     " bytes at offset ", offset, " gave ", code));
        });
  if (pak.memory == nullptr) return PakData::InFile(pak.name, pak.offset, pak.length);
  return PakData::InMemory(pak.name,
                           Bytes({static_cast<const char*>(pak.memory), pak.length}, owner));
}

int GiveKey(const absl::StatusOr<AssetKey>& found, content_key* key) {
  *key = ToC(found.value_or(AssetKey{}));
  return ToCode(found.status());
}

void Tell(const AssetInfo& asset, content_info_callback callback, void* user) {
  const content_asset_info info = ToC(asset);
  callback(user, &info);
}

}  // namespace

int ToCode(const absl::Status& status) {
  if (status.ok()) return CONTENT_OK;
  const std::string_view message =
      TruncateUtf8({status.message().data(), status.message().size()}, last_error.size() - 1);
  last_error[message.copy(last_error.data(), message.size())] = '\0';
  return absl::IsNotFound(status) ? CONTENT_NOT_FOUND : CONTENT_FAILED;
}

int ToCode(const absl::StatusOr<SourceId>& added, uint16_t* id) {
  if (added.ok() && id != nullptr) *id = *added;
  return ToCode(added.status());
}

int NullArgument() { return ToCode(absl::InvalidArgumentError("a handle or a pointer is null")); }
int PastTheLast() { return ToCode(absl::NotFoundError("the index is past the last")); }

content_asset_info ToC(const AssetInfo& info) {
  return {sizeof(content_asset_info),
          static_cast<uint32_t>(info.type),
          ToC(info.key),
          info.path.str().c_str(),
          info.size,
          info.guid.value,
          info.source.c_str(),
          info.stale ? 1U : 0U};
}

}  // namespace content

using content::AnyIsNull;
using content::AssetRef;
using content::FromC;
using content::ToC;
using content::ToCode;

const char* content_version(void) { return content::kVersion; }
uint32_t content_api_version(void) { return CONTENT_API_VERSION; }
const char* content_error(void) { return content::last_error.data(); }

int content_key_of_path(const char* path, content_key* key) {
  if (AnyIsNull(path, key)) return CONTENT_FAILED;
  const absl::StatusOr<content::VirtualPath> parsed = content::VirtualPath::Parse(path);
  *key = parsed.ok() ? ToC(content::AssetKey::Of(*parsed)) : content_key{};
  return ToCode(parsed.status());
}

int content_key_parse(const char* text, content_key* key) {
  if (AnyIsNull(text, key)) return CONTENT_FAILED;
  const std::optional<content::AssetKey> parsed = content::AssetKey::Parse(text);
  *key = ToC(parsed.value_or(content::AssetKey{}));
  return parsed ? CONTENT_OK : ToCode(absl::InvalidArgumentError("that is no key"));
}

int content_key_print(content_key key, char text[37]) {
  if (AnyIsNull(text)) return CONTENT_FAILED;
  text[FromC(key).ToString().copy(text, 36)] = '\0';
  return CONTENT_OK;
}

content_loader* content_loader_create(void) { return content_loader_create_with(nullptr); }

content_loader* content_loader_create_with(const content_loader_options* options) {
  constexpr uint32_t kMostWorkers = 256;
  const content_loader_options given = content::Take(options);
  content::LoaderOptions wanted{.check_pak_crc = given.skip_pak_crc == 0,
                                .cache_bytes = given.cache_bytes};
  if (given.workers != 0) wanted.workers = std::min(given.workers, kMostWorkers);
  if (given.patience_ms != 0) wanted.patience = std::chrono::milliseconds(given.patience_ms);
  if (given.run_job != nullptr) {
    wanted.run_job = [given](std::function<void()> job) {
      using Job = std::function<void()>;
      given.run_job(
          given.user, [](void* data) { (*std::unique_ptr<Job>(static_cast<Job*>(data)))(); },
          new Job(std::move(job)));
    };
  }
  return new content_loader{content::AssetLoader(std::move(wanted))};
}

void content_loader_destroy(content_loader* loader) {
  // It would wait for threads that can never end.
  if (!content::AreOtherThreadsGone()) delete loader;
}

int content_loader_add_pak(content_loader* loader, const char* path, uint16_t* id) {
  return AnyIsNull(loader, path) ? CONTENT_FAILED : ToCode(loader->loader.AddPakFile(path), id);
}

int content_loader_add_root(content_loader* loader, const char* path, uint16_t* id) {
  return AnyIsNull(loader, path) ? CONTENT_FAILED
                                 : ToCode(loader->loader.AddLooseCookedRoot(path), id);
}

int content_loader_add_pak_data(content_loader* loader, const content_pak_data* pak, uint16_t* id) {
  const absl::StatusOr<content::PakData> data = content::PakOf(pak);
  if (AnyIsNull(loader, pak)) return CONTENT_FAILED;
  return ToCode(data.ok() ? loader->loader.AddPak(*data) : data.status(), id);
}

int content_loader_add_layer(content_loader* loader, uint16_t id, const char* path) {
  return AnyIsNull(loader, path) ? CONTENT_FAILED : ToCode(loader->loader.AddPakLayer(id, path));
}

int content_loader_add_layer_data(content_loader* loader, uint16_t id,
                                  const content_pak_data* pak) {
  const absl::StatusOr<content::PakData> data = content::PakOf(pak);
  if (AnyIsNull(loader, pak)) return CONTENT_FAILED;
  return ToCode(data.ok() ? loader->loader.AddLayer(id, *data) : data.status());
}

int content_loader_remove_layer(content_loader* loader, uint16_t id, const char* path) {
  return AnyIsNull(loader, path) ? CONTENT_FAILED : ToCode(loader->loader.RemovePakLayer(id, path));
}

int content_loader_remove_source(content_loader* loader, uint16_t id) {
  return AnyIsNull(loader) ? CONTENT_FAILED : ToCode(loader->loader.RemoveSource(id));
}

int content_loader_resolve(content_loader* loader, const char* path, content_key* key) {
  return AnyIsNull(loader, path, key)
             ? CONTENT_FAILED
             : content::GiveKey(loader->loader.resolver().KeyOf(path), key);
}

int content_loader_find(content_loader* loader, content_key key, content_info_callback callback,
                        void* user) {
  if (AnyIsNull(loader, callback)) return CONTENT_FAILED;
  const auto match = loader->loader.resolver().Find(FromC(key).ToString());
  if (match.ok()) content::Tell(match->asset, callback, user);
  return ToCode(match.status());
}

int content_loader_list(content_loader* loader, const char* prefix, int recursive,
                        content_info_callback callback, void* user) {
  if (AnyIsNull(loader, prefix, callback)) return CONTENT_FAILED;
  const content::VirtualPathResolver resolver = loader->loader.resolver();
  const absl::StatusOr<content::Listing> all =
      content::ListEveryPage({prefix, recursive != 0},
                             [&](const content::ListQuery& page) { return resolver.List(page); });
  if (!all.ok()) return ToCode(all.status());
  for (const std::string& folder : all->folders)
    content::Tell({content::VirtualPath::Trusted(folder)}, callback, user);
  for (const content::AssetInfo& asset : all->assets) content::Tell(asset, callback, user);
  return CONTENT_OK;
}

uint64_t content_loader_load(content_loader* loader, content_key key,
                             content_load_callback callback, void* user) {
  return content_loader_load_with(loader, key, nullptr, callback, user);
}

uint64_t content_loader_load_with(content_loader* loader, content_key key,
                                  const content_load_options* options,
                                  content_load_callback callback, void* user) {
  if (AnyIsNull(loader, callback)) return 0;
  return loader->loader.Load(
      FromC(key), content::OptionsOf(options), [=](const absl::StatusOr<AssetRef>& asset) {
        callback(user, ToCode(asset.status()), asset.ok() ? new content_asset{*asset} : nullptr);
      });
}

int content_loader_set_priority(content_loader* loader, uint64_t request, int32_t priority) {
  if (AnyIsNull(loader)) return CONTENT_FAILED;
  loader->loader.SetPriority(request, priority);
  return CONTENT_OK;
}

void content_loader_cancel(content_loader* loader, uint64_t request) {
  if (!AnyIsNull(loader)) loader->loader.Cancel(request);
}

int content_loader_load_now(content_loader* loader, content_key key, content_asset** asset) {
  return content_loader_load_now_with(loader, key, nullptr, asset);
}

int content_loader_load_now_with(content_loader* loader, content_key key,
                                 const content_load_options* options, content_asset** asset) {
  if (asset != nullptr) *asset = nullptr;
  if (AnyIsNull(loader, asset)) return CONTENT_FAILED;
  const absl::StatusOr<AssetRef> loaded =
      loader->loader.LoadNow(FromC(key), content::OptionsOf(options));
  if (loaded.ok()) *asset = new content_asset{*loaded};
  return ToCode(loaded.status());
}

void content_loader_set_reload_callback(content_loader* loader, content_reload_callback callback,
                                        void* user) {
  if (AnyIsNull(loader)) return;
  loader->loader.SetReloadCallback([=](const content::Reload& reload) {
    std::vector<content_key> keys;
    for (const auto* list : {&reload.changed, &reload.removed, &reload.dependants}) {
      for (const content::AssetInfo& asset : *list) keys.push_back(ToC(asset.key));
    }
    if (callback != nullptr) callback(user, reload.generation, keys.data(), keys.size());
  });
}

void content_loader_poll(content_loader* loader, uint32_t wait_ms) {
  content_loader_poll_for(loader, wait_ms, 2000);
}

int content_loader_poll_for(content_loader* loader, uint32_t wait_ms, uint32_t budget_us) {
  if (AnyIsNull(loader)) return CONTENT_FAILED;
  loader->loader.Wait(std::chrono::milliseconds(wait_ms));
  loader->loader.Poll(std::chrono::microseconds(budget_us));
  return CONTENT_OK;
}

int content_loader_measure_memory(content_loader* loader,
                                  void (*callback)(void* user, const content_memory_use* use),
                                  void* user) {
  if (AnyIsNull(loader, callback)) return CONTENT_FAILED;
  for (const content::MemoryUse& use : loader->loader.MeasureMemory()) {
    const content_memory_use told{sizeof told,
                                  use.source,
                                  static_cast<uint32_t>(use.type),
                                  static_cast<uint32_t>(use.asset_count),
                                  use.bytes,
                                  use.cached_bytes};
    callback(user, &told);
  }
  return CONTENT_OK;
}
