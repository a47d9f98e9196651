#include "client/asset_loader.h"

#include <algorithm>
#include <set>
#include <thread>

#include "base/status.h"
#include "base/text.h"
#include "client/mounted_by_source.h"
#include "client/requests.h"
#include "client/source_layers.h"
#include "container/loose_root.h"
#include "container/mount_table.h"

namespace content {

struct AssetLoader::State {
  explicit State(LoaderOptions given)
      : options(std::move(given)), workers(options.workers, options.run_job) {}

  absl::Status CheckThread() const {
    return std::this_thread::get_id() == owner
               ? absl::OkStatus()
               : absl::FailedPreconditionError(
                     "only the thread that made a loader may mount sources");
  }

  SourceId Add(MountedSource source) {
    const SourceLoads::Shared shared{workers, *dropped, decoders, options.patience};
    return mounts.emplace_back(std::make_unique<SourceLoads>(std::move(source), shared))
        ->source()
        .id;
  }

  absl::StatusOr<SourceId> AddStored(
      const std::string& name, bool is_pak, bool is_file,
      const std::function<absl::StatusOr<std::unique_ptr<StoredContainer>>()>& mount) {
    RETURN_IF_ERROR(CheckThread());
    if (const std::optional<SourceId> id = table.IdOf(name)) return *id;
    ASSIGN_OR_RETURN(std::shared_ptr<const StoredContainer> container, mount());
    ASSIGN_OR_RETURN(SourceLayers alone, SourceLayers::Of(container));
    ASSIGN_OR_RETURN(MountedSource source, table.Add(name, is_pak, is_file));
    layers.emplace(source.id, std::move(alone));
    source.container = std::move(container);
    return Add(std::move(source));
  }

  absl::StatusOr<SourceId> AddPak(const PakData& pak, bool is_file) {
    return AddStored(pak.name(), true, is_file,
                     [&] { return SourceLayers::Open(pak, options.check_pak_crc); });
  }

  SourceLoads* MountOf(SourceId id) const {
    for (const auto& mount : mounts) {
      if (mount->source().id == id) return mount.get();
    }
    return nullptr;
  }

  absl::Status CheckMounted(SourceId id) const {
    RETURN_IF_ERROR(CheckThread());
    return MountOf(id) == nullptr ? absl::NotFoundError(Cat("no source has the id ", id))
                                  : absl::OkStatus();
  }

  absl::StatusOr<SourceLayers*> LayersOf(SourceId id) {
    RETURN_IF_ERROR(CheckMounted(id));
    if (const auto found = layers.find(id); found != layers.end()) return &found->second;
    return absl::InvalidArgumentError(
        Cat(MountOf(id)->source().path, " is no pak or loose root, so it has no layers"));
  }

  // For a change that the game made itself.
  void Announce(Reload reload) {
    workers.Post([this, reload = std::move(reload)] { Report(reload); });
    requests.SearchAgain();
  }

  void Remove(SourceId id) {
    SourceChange change{.start_afresh = true};
    if (const auto stored = layers.extract(id)) change.removed = stored.mapped().assets();
    requests.LetGoOf(id);
    // With that, its loads have ended. Whatever else is held of it is gone too.
    Reload reload = MountOf(id)->Apply(std::move(change));
    reload.removed.insert(reload.removed.end(), reload.changed.begin(), reload.changed.end());
    reload.changed.clear();
    SortByPath(reload.removed);
    sources.erase(id);
    table.Remove(id);
    std::erase_if(mounts, [&](const auto& mount) { return mount->source().id == id; });
    Announce(std::move(reload));
  }

  void Report(const Reload& reload) const {
    if (const auto callback = on_reload;
        callback && !(reload.changed.empty() && reload.removed.empty()))
      callback(reload);
  }

  // The callback may remove the source.
  void TakeChanges(SourceId id) {
    while (sources.contains(id)) {
      std::optional<SourceChange> change = sources[id]->TakeChange();
      if (!change) return;
      requests.NoteChange();
      Report(MountOf(id)->Apply(*std::move(change)));
    }
  }

  absl::StatusOr<AssetRef> Block(std::string name, const LoadOptions& wanted) {
    std::optional<absl::StatusOr<AssetRef>> result;
    requests.Add(std::move(name), wanted,
                 [&](absl::StatusOr<AssetRef> asset) { result = std::move(asset); });
    while (!result) {
      // An engine's jobs may be waiting for this very thread.
      if (workers.RunOnePosted() || (options.run_job && workers.RunOneHere())) continue;
      workers.WaitForPosted(Workers::Clock::now() +
                            std::chrono::milliseconds(options.run_job ? 1 : 1000));
    }
    return *std::move(result);
  }

  // In the order in which they can be destroyed, from the last.
  const LoaderOptions options;
  const std::thread::id owner = std::this_thread::get_id();
  std::shared_ptr<const Decoders> decoders = std::make_shared<Decoders>();
  std::function<void(const Reload&)> on_reload;
  const std::shared_ptr<DroppedAssets> dropped =
      std::make_shared<DroppedAssets>(options.cache_bytes);
  Workers workers;
  MountTable table;
  std::map<SourceId, SourceLayers> layers;
  Requests::Sources mounts;
  Requests requests{mounts, workers};
  std::map<SourceId, std::unique_ptr<ContentSource>> sources;
};

AssetLoader::AssetLoader(LoaderOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
AssetLoader::~AssetLoader() = default;

absl::StatusOr<SourceId> AssetLoader::AddPakFile(const std::string& path) {
  return state_->AddPak(SourceLayers::WholeFile(path), true);
}

absl::StatusOr<SourceId> AssetLoader::AddPak(const PakData& pak) {
  RETURN_IF_ERROR(state_->CheckThread());
  if (const std::optional<SourceId> id = state_->table.IdOf(pak.name())) {
    ASSIGN_OR_RETURN(const SourceLayers* const layers, state_->LayersOf(*id));
    RETURN_IF_ERROR(layers->CheckIsSame(pak, true));
  }
  return state_->AddPak(pak, false);
}

absl::StatusOr<SourceId> AssetLoader::AddLooseCookedRoot(const std::string& path) {
  return state_->AddStored(path, false, true, [&] { return LooseRoot::Mount(path); });
}

absl::StatusOr<SourceId> AssetLoader::AddSource(std::unique_ptr<ContentSource> source) {
  State& state = *state_;
  RETURN_IF_ERROR(state.CheckThread());
  if (const std::optional<SourceId> id = state.table.IdOf(source->path())) return *id;
  ASSIGN_OR_RETURN(MountedSource mounted, state.table.Add(source->path(), false, false));
  const SourceId id = mounted.id;
  mounted.container = (state.sources[id] = std::move(source))->Start([&state, id] {
    state.workers.Post([&state, id] { state.TakeChanges(id); });
  });
  return state.Add(std::move(mounted));
}

absl::Status AssetLoader::AddPakLayer(SourceId source, const std::string& path) {
  return AddLayer(source, SourceLayers::WholeFile(path));
}

absl::Status AssetLoader::AddLayer(SourceId source, const PakData& pak) {
  ASSIGN_OR_RETURN(SourceLayers* const layers, state_->LayersOf(source));
  if (layers->Has(pak.name())) return layers->CheckIsSame(pak, false);
  ASSIGN_OR_RETURN(SourceChange change, layers->Add(pak, state_->options.check_pak_crc));
  state_->Announce(state_->MountOf(source)->Apply(std::move(change)));
  return absl::OkStatus();
}

absl::Status AssetLoader::RemovePakLayer(SourceId source, const std::string& path) {
  ASSIGN_OR_RETURN(SourceLayers* const layers, state_->LayersOf(source));
  ASSIGN_OR_RETURN(SourceChange change, layers->Remove(path));
  state_->Announce(state_->MountOf(source)->Apply(std::move(change)));
  return absl::OkStatus();
}

absl::Status AssetLoader::RemoveSource(SourceId source) {
  RETURN_IF_ERROR(state_->CheckMounted(source));
  std::vector<SourceId> going = {source};
  for (const auto& [id, other] : state_->sources) {
    const auto* mount = dynamic_cast<const MountedBySource*>(other.get());
    if (mount != nullptr && mount->mounted_by == source) going.push_back(id);
  }
  for (const SourceId id : going) state_->Remove(id);
  return absl::OkStatus();
}

VirtualPathResolver AssetLoader::resolver() const {
  VirtualPathResolver resolver;
  for (const auto& mount : state_->mounts) resolver.Add(mount->source());
  return resolver;
}

void AssetLoader::SetDecoder(AssetType type, Decoder decoder) {
  auto decoders = std::make_shared<Decoders>(*state_->decoders);
  (*decoders)[type] = decoder ? std::move(decoder) : DecodeAsset;
  state_->decoders = std::move(decoders);
  for (const auto& mount : state_->mounts) mount->UseNewDecoders();
}

void AssetLoader::SetReloadCallback(std::function<void(const Reload&)> callback) {
  state_->on_reload = std::move(callback);
}

AssetLoader::RequestId AssetLoader::Load(const AssetKey& key, Callback callback) {
  return Load(key, {}, std::move(callback));
}

AssetLoader::RequestId AssetLoader::Load(const std::string& path, Callback callback) {
  return Load(path, {}, std::move(callback));
}

AssetLoader::RequestId AssetLoader::Load(const AssetKey& key, const LoadOptions& options,
                                         Callback callback) {
  return Load(key.ToString(), options, std::move(callback));
}

AssetLoader::RequestId AssetLoader::Load(const std::string& path, const LoadOptions& options,
                                         Callback callback) {
  return state_->requests.Add(path, options, std::move(callback));
}

void AssetLoader::SetPriority(RequestId request, int priority) {
  state_->requests.SetPriority(request, priority);
}

void AssetLoader::Cancel(RequestId request) { state_->requests.Cancel(request); }

void AssetLoader::Poll(std::chrono::microseconds budget) {
  const Workers::Clock::time_point end = Workers::Clock::now() + budget;
  while (state_->workers.RunOnePosted() && Workers::Clock::now() < end) {
  }
}

void AssetLoader::Wait(std::chrono::milliseconds timeout) {
  state_->workers.WaitForPosted(Workers::Clock::now() + timeout);
}

absl::StatusOr<AssetRef> AssetLoader::LoadNow(const AssetKey& key) { return LoadNow(key, {}); }
absl::StatusOr<AssetRef> AssetLoader::LoadNow(const std::string& path) { return LoadNow(path, {}); }

absl::StatusOr<AssetRef> AssetLoader::LoadNow(const AssetKey& key, const LoadOptions& options) {
  return LoadNow(key.ToString(), options);
}

absl::StatusOr<AssetRef> AssetLoader::LoadNow(const std::string& path, const LoadOptions& options) {
  return state_->Block(path, options);
}

std::vector<MemoryUse> AssetLoader::MeasureMemory() const {
  std::map<std::pair<SourceId, AssetType>, MemoryUse> uses;
  std::map<const char*, size_t> counted;  // The mips of one mapping may be held in several lengths.
  const auto count = [&](const Asset& asset, bool is_cached) {
    const std::pair name(asset.source, asset.info.type);
    MemoryUse& use = uses.try_emplace(name, MemoryUse{name.first, name.second}).first->second;
    uint64_t& bytes = is_cached ? use.cached_bytes : use.bytes;
    use.asset_count += is_cached ? 0 : 1;
    bytes += asset.descriptor.size();
    for (const Resource& resource : asset.resources) {
      size_t& size = counted[resource.bytes.view().data()];
      bytes += std::max(size, resource.bytes.size()) - size;
      size = std::max(size, resource.bytes.size());
    }
  };
  for (const auto& mount : state_->mounts) {
    for (const AssetRef& asset : mount->Held()) count(*asset, false);
  }
  for (const auto& asset : state_->dropped->List()) count(*asset, true);
  std::vector<MemoryUse> list;
  list.reserve(uses.size());
  for (const auto& [name, use] : uses) list.push_back(use);
  return list;
}

}  // namespace content
