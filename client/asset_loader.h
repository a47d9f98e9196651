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
#include "container/virtual_path_resolver.h"

namespace content {

struct LoaderOptions {
  size_t workers = 2;
  // That reads the whole of a pak of version 1 as it is mounted. One of version 2 has no CRC, and
  // each of its blocks is always checked as it is read.
  bool check_pak_crc = true;
  // How long a load waits for a daemon that is away.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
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
  // Drops every request without its callback.
  ~AssetLoader();

  // The first source that has an asset wins, and its dependencies come from the same source.
  // Mounting one again, by any spelling of its path, gives the id that it has.
  absl::StatusOr<SourceId> AddPakFile(const std::string& path);
  absl::StatusOr<SourceId> AddLooseCookedRoot(const std::string& path);
  absl::StatusOr<SourceId> AddSource(std::unique_ptr<ContentSource> source);

  // Puts a patch, a DLC or a mod on top of a pak or a loose root. The top layer that has an asset
  // wins, also for what the layers below need. One that does not fit is refused, and nothing
  // changes. Adding one that is there already does nothing.
  //
  // These three take effect at once, and the next Poll() reports a Reload.
  absl::Status AddPakLayer(SourceId source, const std::string& path);
  // Refused while a layer above needs it.
  absl::Status RemovePakLayer(SourceId source, const std::string& path);
  // With its layers. Requests that wait for it look in the other sources.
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
  // The callback will not run. Whatever no other request needs is dropped.
  void Cancel(RequestId request);

  // Publishes what the workers have done and runs callbacks, for about as long as `budget` at most.
  void Poll(std::chrono::microseconds budget = std::chrono::milliseconds(2));
  // Blocks until Poll() has something to do, or for `timeout`.
  void Wait(std::chrono::milliseconds timeout);

  // For tools. It polls until the asset is there, so other callbacks may run.
  absl::StatusOr<AssetRef> LoadNow(const AssetKey& key);
  absl::StatusOr<AssetRef> LoadNow(const std::string& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_ASSET_LOADER_H_
