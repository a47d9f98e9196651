#include "client/asset_loader.h"

#include <list>
#include <map>
#include <thread>
#include <utility>

#include "base/path.h"
#include "base/status.h"
#include "client/source_loads.h"
#include "client/workers.h"
#include "container/loose_root.h"
#include "container/mount_table.h"
#include "container/pak_file.h"

namespace content {

struct AssetLoader::State {
  struct Request {
    std::string name;
    Callback callback;
    Workers::Clock::time_point give_up_at;
    std::shared_ptr<const void> ticket;
    std::shared_ptr<PendingLoad> load;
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
      const std::function<absl::StatusOr<std::unique_ptr<Container>>()>& mount) {
    RETURN_IF_ERROR(CheckThread());
    if (const std::optional<SourceId> id = table.IdOf(path)) return *id;
    ASSIGN_OR_RETURN(std::unique_ptr<Container> container, mount());
    ASSIGN_OR_RETURN(MountedSource source, table.Add(path, is_pak));
    source.container = std::move(container);
    return Add(std::move(source)).source().id;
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
    workers.Run(
        request.ticket,
        [this, id, name = request.name, resolver = Resolver(), seen = changes]() -> Workers::Task {
          return [this, id, seen, match = resolver.Find(name)] {
            if (match.ok()) return Await(id, mounts[match->source]->Load(match->asset.key));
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
  void Await(RequestId id, const std::shared_ptr<PendingLoad>& load) {
    requests[id].load = load;
    const auto answer = [this, id] {
      workers.Post([this, id, seen = changes] {
        const auto request = requests.find(id);
        if (request == requests.end()) return;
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

  void TakeChanges(ContentSource& source, SourceLoads& mount) {
    while (std::optional<SourceChange> change = source.TakeChange()) {
      ++changes;
      const Reload reload = mount.Apply(*std::move(change));
      if (const auto callback = on_reload;
          callback && !(reload.changed.empty() && reload.removed.empty()))
        callback(reload);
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
  std::map<RequestId, Request> requests;
  RequestId last_request = 0;
  uint64_t changes = 0;
  Workers workers;
  std::vector<std::unique_ptr<ContentSource>>
      sources;  // They post to the workers, so they go first.
};

AssetLoader::AssetLoader(LoaderOptions options) : state_(std::make_unique<State>(options)) {}
AssetLoader::~AssetLoader() = default;

absl::StatusOr<SourceId> AssetLoader::AddPakFile(const std::string& path) {
  const PakFile::Checks checks =
      state_->options.check_pak_crc ? PakFile::Checks::kAll : PakFile::Checks::kAllButCrc;
  return state_->AddFile(path, true, [&] { return PakFile::Mount(path, checks); });
}

absl::StatusOr<SourceId> AssetLoader::AddLooseCookedRoot(const std::string& path) {
  return state_->AddFile(path, false, [&] { return LooseRoot::Mount(path); });
}

absl::StatusOr<SourceId> AssetLoader::AddSource(std::unique_ptr<ContentSource> source) {
  State& state = *state_;
  RETURN_IF_ERROR(state.CheckThread());
  if (const std::optional<SourceId> id = state.table.IdOf(source->path())) return *id;
  ASSIGN_OR_RETURN(MountedSource mounted, state.table.Add(source->path(), false, false));
  ContentSource& added = *state.sources.emplace_back(std::move(source));
  const size_t index = state.mounts.size();
  mounted.container = added.Start([&state, &added, index] {
    state.workers.Post([&state, &added, index] { state.TakeChanges(added, *state.mounts[index]); });
  });
  return state.Add(std::move(mounted)).source().id;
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
