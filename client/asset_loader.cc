#include "client/asset_loader.h"

#include <list>
#include <map>
#include <thread>
#include <utility>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "client/source_layers.h"
#include "client/source_loads.h"
#include "client/workers.h"
#include "container/loose_root.h"
#include "container/mount_table.h"

namespace content {

struct AssetLoader::State {
  struct Request {
    std::string name;
    Callback callback;
    Workers::Clock::time_point give_up_at;
    std::shared_ptr<const void> ticket;
    std::shared_ptr<PendingLoad> load;
    SourceId source = 0;  // Of the load.
    bool is_located = false;
  };

  explicit State(const LoaderOptions& given) : options(given), workers(given.workers) {}

  absl::Status CheckThread() const {
    return std::this_thread::get_id() == owner
               ? absl::OkStatus()
               : absl::FailedPreconditionError(
                     "only the thread that made a loader may mount sources");
  }

  SourceLoads& Add(MountedSource source) {
    return *mounts.emplace_back(
        std::make_unique<SourceLoads>(std::move(source), workers, decoders, options.patience));
  }

  absl::StatusOr<SourceId> AddFile(
      const std::string& path, bool is_pak,
      const std::function<absl::StatusOr<std::unique_ptr<StoredContainer>>()>& mount) {
    RETURN_IF_ERROR(CheckThread());
    if (const std::optional<SourceId> id = table.IdOf(path)) return *id;
    ASSIGN_OR_RETURN(std::shared_ptr<const StoredContainer> container, mount());
    ASSIGN_OR_RETURN(SourceLayers alone, SourceLayers::Of(container));
    ASSIGN_OR_RETURN(MountedSource source, table.Add(path, is_pak));
    layers.emplace(source.id, std::move(alone));
    source.container = std::move(container);
    return Add(std::move(source)).source().id;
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
    ++changes;
    workers.Post([this, reload = std::move(reload)] { Report(reload); });
    // A worker may have looked for them among the sources as they were.
    for (const auto& [waiting, request] : requests) {
      if (!request.is_located || request.load == nullptr) Locate(waiting);
    }
  }

  void Remove(SourceId id) {
    SourceChange change{.start_afresh = true};
    if (const auto stored = layers.extract(id)) change.removed = stored.mapped().assets();
    for (auto& [waiting, request] : requests) {
      if (request.source == id) request.load = nullptr;
    }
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

  VirtualPathResolver Resolver() const {
    VirtualPathResolver resolver;
    for (const auto& mount : mounts) resolver.Add(mount->source());
    return resolver;
  }

  RequestId Ask(std::string name, Callback callback) {
    requests[++last_request] = {std::move(name), std::move(callback),
                                Workers::Clock::now() + options.patience};
    Locate(last_request);
    return last_request;
  }

  // Asking a daemon takes time, so a worker finds the source too.
  void Locate(RequestId id) {
    Request& request = requests[id];
    request.ticket = std::make_shared<int>();
    request.is_located = false;
    workers.Run(
        request.ticket,
        [this, id, name = request.name, resolver = Resolver(), seen = changes]() -> Workers::Task {
          return [this, id, seen, match = resolver.Find(name)] {
            if (match.ok()) return Await(id, *mounts[match->source], match->asset.key);
            if (seen != changes) return Locate(id);
            if (!MayPass(match.status()) || Workers::Clock::now() > requests[id].give_up_at)
              return Answer(id, match.status());
            workers.Post(
                [this, id, ticket = std::weak_ptr(requests[id].ticket)] {
                  if (!ticket.expired()) Locate(id);
                },
                kRetryDelay);
          };
        });
  }

  // A game's callback is a task of its own, so that it never runs in the middle of the loader's
  // work.
  void Await(RequestId id, SourceLoads& mount, const AssetKey& key) {
    const std::shared_ptr<PendingLoad> load = requests[id].load = mount.Load(key);
    requests[id].source = mount.source().id;
    requests[id].is_located = true;
    const auto answer = [this, id] {
      workers.Post([this, id, seen = changes] {
        const auto request = requests.find(id);
        if (request == requests.end() || !request->second.is_located) return;
        // The reload that came between did not know of this request.
        if (seen != changes) return Locate(id);
        Answer(id, request->second.load->result.value_or(absl::InternalError("it is not loaded")));
      });
    };
    if (load->result) return answer();
    load->waiters.emplace_back(answer);
  }

  void Answer(RequestId id, absl::StatusOr<AssetRef> result) {
    const Callback callback = std::move(requests.extract(id).mapped().callback);
    if (callback) callback(std::move(result));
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
      ++changes;
      Report(MountOf(id)->Apply(*std::move(change)));
    }
  }

  absl::StatusOr<AssetRef> Block(std::string name) {
    std::optional<absl::StatusOr<AssetRef>> result;
    Ask(std::move(name), [&](absl::StatusOr<AssetRef> asset) { result = std::move(asset); });
    while (!result) {
      if (!workers.RunOnePosted())
        workers.WaitForPosted(Workers::Clock::now() + std::chrono::seconds(1));
    }
    return *std::move(result);
  }

  const LoaderOptions options;
  const std::thread::id owner = std::this_thread::get_id();
  std::shared_ptr<const Decoders> decoders = std::make_shared<Decoders>();
  std::function<void(const Reload&)> on_reload;
  MountTable table;
  std::vector<std::unique_ptr<SourceLoads>> mounts;
  std::map<SourceId, SourceLayers> layers;
  std::map<RequestId, Request> requests;
  RequestId last_request = 0;
  uint64_t changes = 0;
  Workers workers;
  // They post to the workers, so they go first.
  std::map<SourceId, std::unique_ptr<ContentSource>> sources;
};

AssetLoader::AssetLoader(LoaderOptions options) : state_(std::make_unique<State>(options)) {}
AssetLoader::~AssetLoader() = default;

absl::StatusOr<SourceId> AssetLoader::AddPakFile(const std::string& path) {
  return state_->AddFile(
      path, true, [&] { return StoredContainer::MountPak(path, state_->options.check_pak_crc); });
}

absl::StatusOr<SourceId> AssetLoader::AddLooseCookedRoot(const std::string& path) {
  return state_->AddFile(path, false, [&] { return LooseRoot::Mount(path); });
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
  return state.Add(std::move(mounted)).source().id;
}

absl::Status AssetLoader::AddPakLayer(SourceId source, const std::string& path) {
  ASSIGN_OR_RETURN(SourceLayers* const layers, state_->LayersOf(source));
  if (layers->Has(path)) return absl::OkStatus();
  ASSIGN_OR_RETURN(SourceChange change, layers->Add(path, state_->options.check_pak_crc));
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
  state_->Remove(source);
  return absl::OkStatus();
}

VirtualPathResolver AssetLoader::resolver() const { return state_->Resolver(); }

void AssetLoader::SetDecoder(AssetType type, Decoder decoder) {
  auto decoders = std::make_shared<Decoders>(*state_->decoders);
  (*decoders)[type] = decoder ? std::move(decoder) : DecodeAsset;
  state_->decoders = std::move(decoders);
}

void AssetLoader::SetReloadCallback(std::function<void(const Reload&)> callback) {
  state_->on_reload = std::move(callback);
}

AssetLoader::RequestId AssetLoader::Load(const AssetKey& key, Callback callback) {
  return state_->Ask(key.ToString(), std::move(callback));
}
AssetLoader::RequestId AssetLoader::Load(const std::string& path, Callback callback) {
  return state_->Ask(path, std::move(callback));
}
void AssetLoader::Cancel(RequestId request) { state_->requests.erase(request); }

void AssetLoader::Poll(std::chrono::microseconds budget) {
  const Workers::Clock::time_point end = Workers::Clock::now() + budget;
  while (state_->workers.RunOnePosted() && Workers::Clock::now() < end) {
  }
}

void AssetLoader::Wait(std::chrono::milliseconds timeout) {
  state_->workers.WaitForPosted(Workers::Clock::now() + timeout);
}

absl::StatusOr<AssetRef> AssetLoader::LoadNow(const AssetKey& key) {
  return state_->Block(key.ToString());
}
absl::StatusOr<AssetRef> AssetLoader::LoadNow(const std::string& path) {
  return state_->Block(path);
}

}  // namespace content
