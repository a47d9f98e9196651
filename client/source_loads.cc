#include "client/source_loads.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "format/descriptor.h"
#include "format/mesh.h"
#include "format/unknown_types.h"

namespace content {
namespace {

struct Decoded {
  std::shared_ptr<Asset> asset;
  std::vector<AssetKey> needs;
};

bool CanDecode(AssetType type, const Decoders& decoders) {
  return IsKnownType(type) || decoders.contains(type);
}

absl::StatusOr<Decoded> ReadAndDecode(const MountedSource& source, const AssetKey& key,
                                      const Decoders& decoders) {
  const Container& container = *source.container;
  Decoded decoded{std::make_shared<Asset>(Asset{.source = source.id})};
  Asset& asset = *decoded.asset;
  ASSIGN_OR_RETURN(asset.info, container.Find(key));
  const auto refuse = [&](const absl::Status& why) {
    return absl::InvalidArgumentError(
        Cat(asset.info.path.str(), " in ", source.path, ": ", std::string(why.message())));
  };
  if (!CanDecode(asset.info.type, decoders)) return refuse(UnknownType(asset.info.type));
  ASSIGN_OR_RETURN(asset.descriptor, container.ReadDescriptor(key));
  ASSIGN_OR_RETURN(const References references, ReadReferences(asset.descriptor.view()));
  for (const RowId& id : references.rows) {
    Resource& resource = asset.resources.emplace_back(Resource{ResourceKey::Of(source.id, id)});
    ASSIGN_OR_RETURN(resource.row, container.ReadRow(id));
    ASSIGN_OR_RETURN(resource.bytes, container.ReadPayload(id));
  }
  std::vector<AssetHandle> handles = references.handles;
  for (const uint32_t position : references.weak) handles[position] = {};
  for (const AssetHandle& handle : handles) {
    if (!handle.key.empty() && CanDecode(handle.type, decoders))
      decoded.needs.push_back(handle.key);
  }
  if (asset.info.type == AssetType::kModel)
    decoded.needs.push_back(AssetKey::Of(CompanionPath(asset.info.path)));
  const auto own = decoders.find(asset.info.type);
  absl::StatusOr<std::any> value =
      own == decoders.end() ? DecodeAsset(asset, decoded.needs) : own->second(asset, decoded.needs);
  if (!value.ok()) return refuse(value.status());
  asset.value = *std::move(value);
  std::sort(decoded.needs.begin(), decoded.needs.end());
  decoded.needs.erase(std::unique(decoded.needs.begin(), decoded.needs.end()), decoded.needs.end());
  return decoded;
}

// Whether `from` waits for `load`, at any depth.
bool Reaches(const PendingLoad& from, const PendingLoad& load, std::set<const PendingLoad*>& seen) {
  if (&from == &load) return true;
  return seen.insert(&from).second &&
         std::any_of(from.needs.begin(), from.needs.end(),
                     [&](const auto& need) { return Reaches(*need, load, seen); });
}

// A game indexes materials by submesh.
absl::Status CheckSlots(const Asset& asset) {
  std::vector<std::pair<AssetKey, size_t>> slots;
  if (const auto* model = asset.As<Model>()) {
    for (const MeshReference& reference : model->mesh_references)
      slots.emplace_back(reference.mesh.key, reference.slot_count);
  } else if (const auto* scene = asset.As<Scene>()) {
    for (const SceneMesh& mesh : scene->meshes)
      slots.emplace_back(scene->references.handles[mesh.mesh].key, mesh.materials.size());
  }
  for (const auto& [key, count] : slots) {
    const auto found = asset.dependencies.find(key);
    const Mesh* mesh = found == asset.dependencies.end() ? nullptr : found->second->As<Mesh>();
    if (mesh != nullptr && mesh->submeshes.size() != count)
      return absl::InvalidArgumentError(Cat(asset.info.path.str(),
                                            " has not one material for each submesh of ",
                                            found->second->info.path.str()));
  }
  return absl::OkStatus();
}

}  // namespace

bool MayPass(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsFailedPrecondition(status) ||
         absl::IsCancelled(status);
}

std::shared_ptr<PendingLoad> SourceLoads::Load(const AssetKey& key) {
  if (pending_.size() + published_.size() >= sweep_at_) Held();
  if (std::shared_ptr<PendingLoad> shared = pending_[key].lock()) return shared;
  auto load = std::make_shared<PendingLoad>(
      PendingLoad{.key = key, .give_up_at = Workers::Clock::now() + patience_});
  if (AssetRef asset = current_[key].lock()) {
    load->result = std::move(asset);
  } else {
    pending_[key] = load;
    Read(load);
  }
  return load;
}

void SourceLoads::Read(const std::shared_ptr<PendingLoad>& load) {
  load->ticket = std::make_shared<int>();
  const std::weak_ptr<PendingLoad> weak = load;
  workers_.Run(
      load->ticket,
      [this, weak, key = load->key, source = source_, decoders = decoders_]() -> Workers::Task {
        return [this, weak, decoded = ReadAndDecode(source, key, *decoders)] {
          const std::shared_ptr<PendingLoad> read = weak.lock();
          if (decoded.ok()) {
            read->decoded = decoded->asset;
            read->needed_keys = decoded->needs;
            return LoadNeeds(read);
          }
          if (!MayPass(decoded.status()) || Workers::Clock::now() > read->give_up_at)
            return Finish(read, decoded.status());
          workers_.Post(
              [this, weak, ticket = std::weak_ptr(read->ticket)] {
                if (!ticket.expired()) Read(weak.lock());
              },
              kRetryDelay);
        };
      });
}

void SourceLoads::LoadNeeds(const std::shared_ptr<PendingLoad>& load) {
  // What it held stays alive until it has asked again.
  const std::vector<std::shared_ptr<PendingLoad>> earlier = std::exchange(load->needs, {});
  load->ticket = std::make_shared<int>();
  load->missing = 0;
  for (const AssetKey& key : load->needed_keys) {
    std::shared_ptr<PendingLoad> need = Load(key);
    // A circle is an error in the content. It is cut here, so that it can be loaded and freed.
    if (std::set<const PendingLoad*> seen; Reaches(*need, *load, seen)) continue;
    load->needs.push_back(need);
    if (need->result) continue;
    ++load->missing;
    need->waiters.emplace_back(
        [this, weak = std::weak_ptr(load), ticket = std::weak_ptr(load->ticket)] {
          if (!ticket.expired() && --weak.lock()->missing == 0) Publish(weak.lock());
        });
  }
  if (load->missing == 0) Publish(load);
}

void SourceLoads::Publish(const std::shared_ptr<PendingLoad>& load) {
  Asset& asset = *load->decoded;
  for (const std::shared_ptr<PendingLoad>& need : load->needs) {
    const absl::StatusOr<AssetRef> result =
        need->result.value_or(absl::InternalError("it is not loaded"));
    if (!result.ok())
      return Finish(
          load, absl::Status(result.status().code(), Cat(std::string(result.status().message()),
                                                         ", needed by ", asset.info.path.str())));
    asset.dependencies[need->key] = *result;
  }
  if (const absl::Status status = CheckSlots(asset); !status.ok()) return Finish(load, status);
  published_.push_back(current_[load->key] = load->decoded);
  Finish(load, AssetRef(load->decoded));
}

void SourceLoads::Finish(const std::shared_ptr<PendingLoad>& load,
                         absl::StatusOr<AssetRef> result) {
  pending_.erase(load->key);
  load->result = std::move(result);
  load->ticket = load->decoded = nullptr;
  load->needs.clear();
  for (const std::function<void()>& waiter : std::exchange(load->waiters, {})) waiter();
}

// Also forgets what is gone.
std::vector<AssetRef> SourceLoads::Held() {
  constexpr size_t kLeastSweep = 256;
  const auto is_gone = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(pending_, is_gone);
  std::erase_if(current_, is_gone);
  std::vector<AssetRef> held;
  for (const auto& weak : published_) {
    if (AssetRef asset = weak.lock()) held.push_back(std::move(asset));
  }
  published_.assign(held.begin(), held.end());
  sweep_at_ = 2 * (pending_.size() + published_.size()) + kLeastSweep;
  return held;
}

Reload SourceLoads::Apply(SourceChange change) {
  // Letting a generation go may be a call to its daemon.
  workers_.Run(
      decoders_,
      [old = std::exchange(source_.container, std::move(change.container))]() -> Workers::Task {
        return [] {};
      });
  Reload reload{source_.id, change.generation, std::move(change.changed),
                std::move(change.removed)};
  std::set<AssetKey> changed;
  for (const auto* list : {&reload.changed, &reload.removed}) {
    for (const AssetInfo& asset : *list) changed.insert(asset.key);
  }
  std::set<const Asset*> outdated;
  std::set<AssetKey> listed = changed;
  for (const AssetRef& asset : Held()) {
    const bool needs_outdated =
        std::any_of(asset->dependencies.begin(), asset->dependencies.end(),
                    [&](const auto& need) { return outdated.contains(need.second.get()); });
    if (!change.start_afresh && !needs_outdated && !changed.contains(asset->info.key)) continue;
    outdated.insert(asset.get());
    if (current_[asset->info.key].lock() == asset) current_.erase(asset->info.key);
    if (listed.insert(asset->info.key).second)
      (change.start_afresh ? reload.changed : reload.dependants).push_back(asset->info);
  }
  SortByPath(reload.dependants);

  // First every load lets go of what it was waiting for, so that none can finish with an old part.
  std::vector<std::shared_ptr<PendingLoad>> waiting;
  std::vector<std::shared_ptr<PendingLoad>> kept;
  for (const auto& [key, weak] : pending_) kept.push_back(weak.lock());
  for (const std::shared_ptr<PendingLoad>& load : kept) {
    if (change.start_afresh || changed.contains(load->key)) {
      load->decoded = nullptr;
      load->needs.clear();
      Read(load);
    } else if (load->decoded != nullptr) {
      load->ticket = nullptr;
      waiting.push_back(load);
    }
  }
  for (const std::shared_ptr<PendingLoad>& load : waiting) LoadNeeds(load);
  return reload;
}

}  // namespace content
