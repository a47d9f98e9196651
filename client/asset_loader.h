// Loads assets from paks, loose roots and daemons alike.
//
//   AssetLoader loader;
//   loader.AddPakFile("game.pak");   // or AddLooseCookedRoot, or AddDaemon in daemon_source.h
//   loader.Load(town, [](absl::StatusOr<AssetRef> scene) { ... });
//   loader.Poll();                   // once a frame
//
// Workers read and decode. All else, callbacks too, happens on the thread that made the loader,
// which is the only one that may call it. A callback may call the loader, but not destroy it.

#ifndef CONTENT_CLIENT_ASSET_LOADER_H_
#define CONTENT_CLIENT_ASSET_LOADER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/asset.h"
#include "client/content_source.h"
#include "client/pak_data.h"
#include "container/virtual_path_resolver.h"

namespace content {

struct LoaderOptions {
  size_t workers = 2;
  // That reads the whole of a pak of version 1 as it is mounted. One of version 2 has no CRC, and
  // each of its blocks is always checked as it is read.
  bool check_pak_crc = true;
  // How long a load waits for a daemon that is away, or silent; for silence, at least five seconds.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
  // Assets whose last handles have gone are kept for a later load, up to this many bytes.
  uint64_t cache_bytes = 0;
  // For an engine's job system, in the place of `workers`. It is called from any thread, and is to
  // run the job once, on any thread. A job that runs after the loader has gone does nothing.
  std::function<void(std::function<void()> job)> run_job;
};

// Each passes to the asset's dependencies. An asset may come with more than was asked for, if that
// is in memory. A later request for more gives a new Asset, and reads only what the old one lacks.
struct LoadOptions {
  int priority = 0;  // The highest goes first.
  // Leaves out the mips that are wider or higher than this, but for the smallest. 0 is no limit.
  uint32_t largest_mip_side = 0;
  // Leaves out the indices of finer levels, and with those the meshlets. 0 is the full mesh.
  uint32_t finest_lod = 0;
  // Has a worker read mapped payloads into memory, so that using them takes no page fault.
  bool page_in = false;
};

// Of descriptors and payloads, mapped or not. A payload that several assets share counts once.
struct MemoryUse {
  SourceId source = 0;
  AssetType type = AssetType::kNone;
  size_t asset_count = 0;
  uint64_t bytes = 0;         // Of the assets that something holds.
  uint64_t cached_bytes = 0;  // Of those that only the cache does.
};

// One new generation of one source. Assets that are held stay as they were; load them again.
struct Reload {
  SourceId source = 0;
  uint64_t generation = 0;
  std::vector<AssetInfo> changed;  // Or added.
  std::vector<AssetInfo> removed;
  std::vector<AssetInfo> dependants;  // The assets in memory that need any of those, at any depth.
};

class AssetLoader {
 public:
  using RequestId = uint64_t;
  using Callback = std::function<void(absl::StatusOr<AssetRef> asset)>;

  explicit AssetLoader(LoaderOptions options = {});
  // Drops every request without its callback. It waits only for reads and decoders that have begun,
  // and never for a daemon.
  ~AssetLoader();

  // The first source that has an asset wins, and its dependencies come from the same source.
  // Mounting one again, by any spelling of its path, gives the id that it has.
  absl::StatusOr<SourceId> AddPakFile(const std::string& path);
  absl::StatusOr<SourceId> AddPak(const PakData& pak);
  // It stays at the generation that it had; to reload, use a daemon.
  absl::StatusOr<SourceId> AddLooseCookedRoot(const std::string& path);
  absl::StatusOr<SourceId> AddSource(std::unique_ptr<ContentSource> source);

  // Puts a patch, a DLC or a mod on top of a pak or a loose root. The top layer that has an asset
  // wins, also for what the layers below need. One that does not fit is refused, and nothing
  // changes. Adding one that is there already does nothing.
  //
  // These take effect at once, and the next Poll() reports a Reload.
  absl::Status AddPakLayer(SourceId source, const std::string& path);
  absl::Status AddLayer(SourceId source, const PakData& pak);
  // By its path or name. Refused while a layer above needs it.
  absl::Status RemovePakLayer(SourceId source, const std::string& path);
  // With its layers, or a daemon's mounts. Requests that wait for it look in the other sources.
  absl::Status RemoveSource(SourceId source);

  // Lists the sources, and resolves and browses their paths. With a daemon its calls wait for an
  // answer.
  VirtualPathResolver resolver() const;

  // For assets that are read from now on.
  void SetDecoder(AssetType type, Decoder decoder);
  void SetReloadCallback(std::function<void(const Reload&)> callback);

  // A later Poll() runs the callback, once, when the asset and all that it needs are in memory.
  RequestId Load(const AssetKey& key, Callback callback);
  // By virtual path; a miss then names both the path and the key.
  RequestId Load(const std::string& path, Callback callback);
  RequestId Load(const AssetKey& key, const LoadOptions& options, Callback callback);
  RequestId Load(const std::string& path, const LoadOptions& options, Callback callback);
  // It holds for whatever of the request has not begun.
  void SetPriority(RequestId request, int priority);
  // The callback will not run. Whatever no other request needs is dropped.
  void Cancel(RequestId request);

  // Publishes what the workers have done and runs callbacks, for about as long as `budget` at most.
  void Poll(std::chrono::microseconds budget = std::chrono::milliseconds(2));
  // Blocks until Poll() has something to do, or for `timeout`.
  void Wait(std::chrono::milliseconds timeout);

  // For tools. It polls until the asset is there, so other callbacks may run.
  absl::StatusOr<AssetRef> LoadNow(const AssetKey& key);
  absl::StatusOr<AssetRef> LoadNow(const std::string& path);
  absl::StatusOr<AssetRef> LoadNow(const AssetKey& key, const LoadOptions& options);
  absl::StatusOr<AssetRef> LoadNow(const std::string& path, const LoadOptions& options);

  // By source, and then type. It takes time in proportion to the count of assets in memory.
  std::vector<MemoryUse> MeasureMemory() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_ASSET_LOADER_H_
