// Usage: game PAK|ROOT|PROJECT
// Loads every asset through the C++ client, and prints what each decodes to.

#include <filesystem>
#include <iostream>
#include <string>

#include "content/client/asset_loader.h"
#include "content/client/daemon_source.h"
#include "content/client/load_model.h"
#include "content/format/animation.h"
#include "content/format/game_data.h"
#include "content/format/material.h"
#include "content/format/mesh.h"
#include "content/format/texture.h"

namespace {

absl::StatusOr<content::SourceId> Mount(content::AssetLoader& loader, const std::string& place) {
  if (place.ends_with(".pak")) return loader.AddPakFile(place);
  if (!std::filesystem::exists(place + "/content.toml")) return loader.AddLooseCookedRoot(place);
  const auto client = content::Client::ConnectToProject(place, {.profile = "desktop"});
  if (!client.ok()) return client.status();
  return content::AddDaemon(loader, *client, content::Client::Wait::kForSaves);
}

void Describe(const content::Asset& asset) {
  std::cout << asset.info.path.str() << ' ' << content::AssetTypeName(asset.info.type) << ' '
            << asset.info.key.ToString() << " needs " << asset.dependencies.size();
  for (const content::Resource& resource : asset.resources)
    std::cout << " payload " << resource.bytes.size() << ':' << resource.row.hash;
  if (const auto* texture = asset.As<content::Texture>())
    std::cout << ' ' << texture->width << 'x' << texture->height << " mips " << texture->mips.size()
              << ' ' << content::UsageName(texture->usage);
  if (const auto* mesh = asset.As<content::Mesh>())
    std::cout << " indices " << mesh->submeshes.at(0).index_count << " to " << mesh->bounds.max[0];
  if (const auto* material = asset.As<content::Material>())
    std::cout << ' ' << material->shader << " textures " << material->textures.size();
  if (const auto* skeleton = asset.As<content::Skeleton>())
    std::cout << " joints " << skeleton->joints.size();
  if (const auto* clip = asset.As<content::Clip>()) std::cout << " seconds " << clip->duration;
  if (const auto* raw = asset.As<content::RawAsset>()) std::cout << " bytes " << raw->size;
  if (const auto* data = asset.As<content::DataAsset>()) std::cout << ' ' << data->json;
  for (const content::NodeDetails& node :
       content::NodesOf(asset).value_or(content::Scene{}).details)
    std::cout << ' ' << node.name << '=' << node.guid.ToString();
  std::cout << '\n';
}

absl::Status Run(const std::string& place) {
  content::AssetLoader loader({.workers = 1, .check_pak_crc = true});
  if (const auto id = Mount(loader, place); !id.ok()) return id.status();
  const content::VirtualPathResolver resolver = loader.resolver();
  const auto listing = resolver.List({.prefix = "/Content/"});
  if (!listing.ok()) return listing.status();
  for (const content::AssetInfo& info : listing->assets) {
    const absl::StatusOr<content::AssetRef> asset = loader.LoadNow(info.key);
    if (!asset.ok()) return asset.status();
    Describe(**asset);
  }
  const auto crate =
      content::LoadModel(*resolver.sources().at(0).container, "/Content/props/Crate.model");
  if (crate.ok()) std::cout << "the crate has " << crate->meshes.size() << " meshes\n";
  return crate.status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = argc == 2 ? Run(argv[1]) : absl::InvalidArgumentError("no place");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
