// Draws a scene or a model from a daemon or a pak, and again whenever it changes.

#include <CLI/CLI.hpp>
#include <chrono>
#include <iostream>

#include "content/client/asset_loader.h"
#include "content/client/daemon_source.h"
#include "renderer.h"

namespace viewer {
namespace {

struct Options {
  std::string place;
  std::vector<std::string> layers;
  std::string profile;
  std::array<std::string, 3> assets;  // The scene, a clip and a sky.
  std::string png;
  int reloads = 0;
  std::array<int, 2> size = {960, 540};
  float time = 0;
  View view;
};

absl::Status Mount(content::AssetLoader& loader, const Options& options) {
  if (!options.place.ends_with(".pak")) {
    const auto client = content::Client::ConnectToProject(options.place, {options.profile});
    return client.ok() ? content::AddDaemon(loader, *client).status() : client.status();
  }
  const absl::StatusOr<content::SourceId> pak = loader.AddPakFile(options.place);
  absl::Status status = pak.status();
  for (size_t i = 0; i < options.layers.size() && status.ok(); ++i)
    status = loader.AddPakLayer(*pak, options.layers[i]);
  return status;
}

// Keeps the stage as new as its assets. The last one is drawn until the next has loaded.
class LiveStage {
 public:
  LiveStage(content::AssetLoader& loader, const std::array<std::string, 3>& paths)
      : loader_(loader), paths_(paths) {
    loader.SetReloadCallback([this](const content::Reload& reload) {
      const auto is_mine = [&](const content::AssetInfo& info) {
        return std::count(paths_.begin(), paths_.end(), info.path.str()) > 0;
      };
      if (!status_.ok() || std::any_of(reload.changed.begin(), reload.changed.end(), is_mine) ||
          std::any_of(reload.dependants.begin(), reload.dependants.end(), is_mine))
        Load();
    });
    Load();
  }

  // Once for each load that has ended.
  std::optional<absl::StatusOr<Stage>> Take() {
    if (!is_loading_ || waiting_ > 0) return std::nullopt;
    is_loading_ = false;
    return status_.ok() ? Stage::Make(assets_[0], assets_[1], assets_[2]) : status_;
  }

 private:
  void Load() {
    for (const content::AssetLoader::RequestId request : std::exchange(requests_, {}))
      loader_.Cancel(request);
    status_ = absl::OkStatus();
    is_loading_ = true;
    for (size_t i = 0; i < paths_.size(); ++i) {
      if (paths_[i].empty()) continue;
      requests_.push_back(
          loader_.Load(paths_[i], [this, i](const absl::StatusOr<content::AssetRef>& asset) {
            status_.Update(asset.status());
            assets_[i] = asset.value_or(nullptr);
            --waiting_;
          }));
    }
    waiting_ = requests_.size();
  }

  content::AssetLoader& loader_;
  const std::array<std::string, 3>& paths_;
  std::array<content::AssetRef, 3> assets_;
  std::vector<content::AssetLoader::RequestId> requests_;
  size_t waiting_ = 0;
  bool is_loading_ = false;
  absl::Status status_;
};

absl::Status Run(Options options) {
  const bool is_shown = options.png.empty();
  const auto window = Window::Open(options.size[0], options.size[1], is_shown);
  if (!window.ok()) return window.status();
  absl::StatusOr<Renderer> renderer = Renderer::Make();
  if (!renderer.ok()) return renderer.status();
  content::AssetLoader loader;
  if (absl::Status status = Mount(loader, options); !status.ok()) return status;

  LiveStage live(loader, options.assets);
  std::optional<Stage> stage;
  View& view = options.view;
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    if (!is_shown || !stage) loader.Wait(std::chrono::milliseconds(100));
    loader.Poll();
    std::optional<absl::StatusOr<Stage>> loaded = live.Take();
    if (loaded && !loaded->ok() && !stage) return loaded->status();
    if (loaded && !loaded->ok()) std::cerr << loaded->status().message() << '\n';
    const bool is_new = loaded && loaded->ok();
    if (is_new && !stage) view.subject = (*loaded)->Bounds();
    if (is_new) stage = **std::move(loaded);
    if (!stage || (!is_shown && !is_new)) continue;

    const std::chrono::duration<float> passed = std::chrono::steady_clock::now() - start;
    stage->PoseAt(options.time + (is_shown ? passed.count() : 0));
    view.aspect = (*window)->BeginFrame();
    view.height = (*window)->height();
    renderer->Draw(*stage, view);
    if (is_shown) {
      if (!(*window)->Show(view.orbit)) return absl::OkStatus();
      continue;
    }
    absl::Status status = (*window)->WritePng(options.png);
    if (status.ok()) std::cout << "wrote " << options.png << std::endl;
    if (!status.ok() || options.reloads-- == 0) return status;
  }
}

}  // namespace
}  // namespace viewer

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11_PARSE catches what a command line can cause.
int main(int argc, char** argv) {
  viewer::Options options;
  CLI::App app("Draws a scene or a model. Drag to turn the view, and scroll to zoom.");
  app.add_option("place", options.place, "A project whose daemon is running, or a pak")->required();
  app.add_option("asset", options.assets[0], "The virtual path of a scene or a model")->required();
  app.add_option("--clip", options.assets[1], "A clip to play on whatever has its nodes");
  app.add_option("--sky", options.assets[2], "A prefiltered cube");
  app.add_option("--layer", options.layers, "A patch, a DLC or a mod on top of the pak")
      ->allow_extra_args(false);
  app.add_option("--profile", options.profile, "The daemon's profile");
  app.add_option("--time", options.time, "Seconds into the clips");
  app.add_option("--lod", options.view.lod, "Draw this level of every mesh");
  app.add_option("--exposure", options.view.exposure, "Multiplies all light");
  app.add_option("--size", options.size, "Width and height")->check(CLI::Range(1, 8192));
  app.add_option("--png", options.png, "Write a picture, and open no window");
  app.add_option("--reloads", options.reloads, "Write it again after this many changes");
  CLI11_PARSE(app, argc, argv);
  const absl::Status status = viewer::Run(std::move(options));
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
