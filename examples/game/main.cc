// A game's use of the loader: loads a scene or a model, and again whenever it changes.
//
//   game PROJECT|PAK ASSET [RELOADS]

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>

#include "content/client/asset_loader.h"
#include "content/client/daemon_source.h"
#include "content/format/mesh.h"

namespace {

void Show(const char* verb, const content::Asset& asset) {
  size_t triangles = 0;
  float widest = 0;
  for (const auto& [key, needed] : asset.dependencies) {
    const auto* mesh = needed->As<content::Mesh>();
    if (mesh == nullptr) continue;
    // A renderer would upload needed->resources[submesh.vertices.row].bytes here.
    for (const content::Submesh& submesh : mesh->submeshes) triangles += submesh.index_count / 3;
    widest = std::max(widest, mesh->bounds.max[0] - mesh->bounds.min[0]);
  }
  std::cout << verb << ' ' << asset.info.path.str() << ": "
            << content::NodesOf(asset).value_or(content::Scene{}).nodes.size() << " nodes, "
            << triangles << " triangles, widest mesh " << widest << " m" << std::endl;
}

absl::Status Mount(content::AssetLoader& loader, const std::string& place) {
  if (place.ends_with(".pak")) return loader.AddPakFile(place).status();
  const auto client = content::Client::ConnectToProject(place);
  return client.ok() ? content::AddDaemon(loader, *client).status() : client.status();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: game PROJECT|PAK ASSET [RELOADS]\n";
    return 2;
  }
  const std::string path = argv[2];
  int64_t loads_left = argc == 4 ? std::strtol(argv[3], nullptr, 10) + 1 : INT64_MAX;
  content::AssetLoader loader;
  absl::Status status = Mount(loader, argv[1]);

  content::AssetRef level;
  const auto on_loaded = [&](const absl::StatusOr<content::AssetRef>& asset) {
    status = asset.status();
    if (!asset.ok()) return;
    Show(level == nullptr ? "loaded" : "reloaded", **asset);
    level = *asset;  // The old version goes with its last handle.
    --loads_left;
  };
  loader.SetReloadCallback([&](const content::Reload& reload) {
    const auto is_level = [&](const content::AssetInfo& info) { return info.path.str() == path; };
    if (std::any_of(reload.changed.begin(), reload.changed.end(), is_level) ||
        std::any_of(reload.dependants.begin(), reload.dependants.end(), is_level))
      loader.Load(path, on_loaded);
  });
  loader.Load(path, on_loaded);

  while (status.ok() && loads_left > 0) {
    loader.Wait(std::chrono::milliseconds(16));  // In the place of drawing a frame.
    loader.Poll();
  }
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
