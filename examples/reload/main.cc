// What a game does: loads a model from contentd, and loads it again whenever it changes.
//
//   reload --project DIR MODEL [--reloads N]

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "client/client.h"

namespace {

bool Uses(const content::LoadedModel& model, const content::AssetKey& key) {
  return key == model.asset.key || model.meshes.contains(key) || model.materials.contains(key) ||
         model.textures.contains(key);
}

void Show(const char* verb, const content::LoadedModel& model, uint64_t generation) {
  size_t triangles = 0;
  float widest = 0;
  for (const auto& [key, loaded] : model.meshes) {
    widest = std::max(widest, loaded.mesh.bounds.max[0] - loaded.mesh.bounds.min[0]);
    for (const content::Submesh& submesh : loaded.mesh.submeshes)
      triangles += submesh.topology == content::Topology::kTriangles ? submesh.index_count / 3 : 0;
  }
  std::cout << verb << ' ' << model.asset.path.str() << " from generation " << generation << ": "
            << model.model.nodes.size() << " nodes, " << triangles << " triangles, "
            << model.materials.size() << " materials, " << model.textures.size()
            << " textures, widest mesh " << widest << " m" << std::endl;
}

absl::Status Follow(const std::string& project, const std::string& name, int64_t reloads) {
  const auto client = content::Client::ConnectToProject(project);
  if (!client.ok()) return client.status();
  auto content = client->Open(content::Client::Wait::kForSaves);
  for (const char* verb = "loaded"; content.ok(); verb = "reloaded") {
    const auto model = content::LoadModel(**content, name);
    if (!model.ok()) return model.status();
    const auto changes = client->Subscribe((*content)->generation());
    Show(verb, *model, (*content)->generation().number);
    if (reloads-- == 0) return absl::OkStatus();

    for (bool affected = false; !affected;) {
      const auto change = changes->Next();
      if (!change.ok()) return change.status();
      affected = change->start_afresh ||
                 std::any_of(change->changed.begin(), change->changed.end(),
                             [&](const auto& asset) { return Uses(*model, asset.key); });
    }
    content = client->Open();
  }
  return content.status();
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if ((argc != 4 && (argc != 6 || arguments[3] != "--reloads")) || arguments[0] != "--project") {
    std::cerr << "usage: reload --project DIR MODEL [--reloads N]\n";
    return 2;
  }
  const absl::Status status =
      Follow(arguments[1], arguments[2], argc == 6 ? std::strtol(argv[5], nullptr, 10) : -1);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
