// One closure of many small assets, from a daemon beside from a pak.

#include "base/file_system.h"
#include "base/text.h"
#include "client/daemon_source.h"
#include "tests/pipeline_bench/measure.h"
#include "tests/support/sources.h"

namespace content {
namespace {

constexpr char kLevel[] = "/Content/Level.scene";

// Each prop is a mesh, a material and a texture.
void WriteLevel(const std::string& project, int assets) {
  std::vector<std::string> nodes;
  for (int i = 0; i < (assets + 2) / 3; ++i) {
    const std::string name = Cat("props", i / 100, "/prop", i);
    Save(Cat(project, "/assets/", name, ".gltf"),
         MakeGltf({.parts = {{"Body", i}}, .embedded_image = MakePng(i, 16), .triangles = 12}));
    nodes.push_back(Cat(R"({"prototype": "/Content/)", name, R"(.model"})"));
  }
  Save(project + "/assets/Level.scene", Cat(R"({"nodes": [)", Join(nodes, ","), "]}"));
}

// From an empty loader to the last callback.
double TimeLoad(const std::function<absl::StatusOr<SourceId>(AssetLoader&)>& mount) {
  AssetLoader loader;
  AssetRef level;
  return Seconds([&] {
    Require(mount(loader));
    level = Require(loader.LoadNow(kLevel));
  });
}

}  // namespace

void BenchLoader(const Bench& bench) {
  for (const int assets : {2'000, 30'000}) {
    const std::string project = Cat(bench.scratch, "/level", assets);
    WriteLevel(project, assets);
    RunOrDie({bench.contentctl, "--project", project, "pack", project + "/game.pak", "--compress",
              "--only", kLevel});
    Process daemon({bench.contentd, "--project", project, "--listen", "127.0.0.1:0"});
    const std::string line = daemon.ReadLineWith("127.0.0.1:").value_or("");
    const size_t at = line.find("127.0.0.1:");
    const std::string address = line.substr(at, line.find_first_not_of("0123456789.:", at) - at);
    daemon.IgnoreRest();
    bench.Cook(project);

    const auto from_pak = [&] {
      return TimeLoad(
          [&](AssetLoader& loader) { return loader.AddPakFile(project + "/game.pak"); });
    };
    const auto [local, pak] = Race(
        9,
        [&] {
          return TimeLoad([&](AssetLoader& loader) {
            return AddDaemon(loader, Require(Client::ConnectToProject(project)));
          });
        },
        from_pak);
    PrintTimes(Cat("A closure of ", assets / 1000, ",000 small assets, from a local daemon"), local,
               "from a pak", pak, "≤ 2");
    const auto [remote, pak_again] = Race(
        9,
        [&] {
          Require(RemoveTree(project + "/cache"));
          return TimeLoad([&](AssetLoader& loader) {
            return AddDaemon(
                loader,
                Client::Connect(address, {.map_root = false, .cache_folder = project + "/cache"}));
          });
        },
        from_pak);
    PrintTimes("The same over TCP, with an empty cache", remote, "from a pak", pak_again, "≤ 5");
  }
}

}  // namespace content
