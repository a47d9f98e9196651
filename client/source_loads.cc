#include "client/source_loads.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "container/listed_container.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/scene.h"

namespace content {
namespace {

// Whether `from` waits for `load`, at any depth.
bool Reaches(const PendingLoad& from, const PendingLoad& load, std::set<const PendingLoad*>& seen) {
  if (&from == &load) return true;
  return seen.insert(&from).second &&
         std::any_of(from.needs.begin(), from.needs.end(),
                     [&](const auto& need) { return Reaches(*need.load(), load, seen); });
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

SourceLoads::SourceLoads(MountedSource source, const Shared& shared)
    : source_(std::move(source)),
      shared_(shared),
      place_(std::make_shared<std::string>(source_.path)) {
  UseContainer();
}

void SourceLoads::UseContainer() {
  for_workers_ = std::make_shared<const MountedSource>(source_);
  if (fetcher_ != nullptr) {
    fetcher_->Use(source_.container);
  } else if (dynamic_cast<const ListedContainer*>(source_.container.get()) == nullptr) {
    fetcher_ = std::make_unique<Fetcher>(source_.container, shared_.patience, shared_.workers);
  }
}

void SourceLoads::Find(const WorkTicket& ticket, const std::string& name,
                       const Fetcher::Found& found) {
  if (fetcher_ == nullptr) {
    const auto assets = source_.container->Resolve({name});
    if (!assets.ok()) return found(assets.status());
    const std::optional<AssetInfo>& asset = assets->at(0);
    return found(asset ? std::optional(asset->key) : std::nullopt);
  }
  const AssetKey key = AssetKey::Parse(name).value_or(AssetKey::Of(VirtualPath::Trusted(name)));
  if (Current(key, {}) != nullptr) return found(std::optional(key));
  fetcher_->Find(ticket, name, [&workers = shared_.workers, ticket, found](auto answer) {
    workers.Post(ticket, [found, answer = std::move(answer)] { found(answer); });
  });
}

// The newest that has this much, or else the newest of all.
AssetRef SourceLoads::Current(const AssetKey& key, const Detail& detail) const {
  AssetRef best;
  const auto covers = [&](const AssetRef& asset) {
    return asset != nullptr && LoadedAsset::Of(*asset).with_needs.Covers(detail);
  };
  for (auto [entry, end] = current_.equal_range(key); entry != end; ++entry) {
    AssetRef asset = entry->second.lock();
    if (asset != nullptr && (covers(asset) || !covers(best))) best = std::move(asset);
  }
  return best;
}

void SourceLoads::Forget(const AssetKey& key, const AssetRef& asset) {
  for (auto [entry, end] = current_.equal_range(key); entry != end;)
    entry = entry->second.lock() == asset ? current_.erase(entry) : std::next(entry);
}

Want SourceLoads::Load(const AssetKey& key, Detail detail, int priority, bool is_dependency) {
  if (pending_.size() + published_.size() >= sweep_at_) Held();
  const AssetRef held = Current(key, detail);
  if (held != nullptr && LoadedAsset::Of(*held).with_needs.Covers(detail))
    return {std::make_shared<PendingLoad>(
                PendingLoad{.key = key, .priority = LoadPriority(priority), .result = held}),
            priority};
  for (auto [other, end] = pending_.equal_range(key); other != end; ++other) {
    std::shared_ptr<PendingLoad> load = other->second.lock();
    if (load != nullptr && load->detail.Covers(detail)) return {std::move(load), priority};
  }
  const auto load = std::make_shared<PendingLoad>(
      PendingLoad{key, detail, LoadPriority(priority), is_dependency});
  Want want(load, priority);
  pending_.emplace(key, load);
  const std::shared_ptr<LoadedAsset> dropped = shared_.dropped.Take(source_.id, key);
  if (dropped != nullptr && dropped->own.Covers(detail)) {
    // Later, as if it had been read, since its needs may lead back to whoever asks.
    load->ticket = std::make_shared<int>();
    shared_.workers.Post(
        {load->ticket, load->priority},
        [this, weak = std::weak_ptr(load), dropped] { AfterRead(weak.lock(), dropped); });
  } else {
    Read(load, held != nullptr      ? held->resources
               : dropped != nullptr ? dropped->resources
                                    : std::vector<Resource>());
  }
  return want;
}

void SourceLoads::Read(const std::shared_ptr<PendingLoad>& load, std::vector<Resource> earlier) {
  load->ticket = std::make_shared<int>();
  const WorkTicket ticket{load->ticket, load->priority};
  ReadOrder order{load->key, source_.id, load->detail, std::move(earlier), shared_.decoders};
  const auto then = [this, weak = std::weak_ptr(load)](Decoded decoded) -> Workers::Task {
    return [this, weak, decoded = std::move(decoded)] { AfterRead(weak.lock(), decoded); };
  };
  if (fetcher_ == nullptr)
    return shared_.workers.Run(ticket,
                               [then, source = for_workers_, order = std::move(order)]() mutable {
                                 return then(ReadAndDecode(*source, std::move(order)));
                               });
  // What is asked for by name is often loaded again with most of its needs still in memory.
  fetcher_->Fetch(ticket, std::move(order), load->is_dependency,
                  [this, ticket, then](absl::StatusOr<AssetReading> reading) {
                    if (!reading.ok()) return shared_.workers.Post(ticket, then(reading.status()));
                    shared_.workers.Run(
                        ticket, [then, place = place_, reading = *std::move(reading)]() mutable {
                          return then(std::move(reading).Decode(*place));
                        });
                  });
}

void SourceLoads::AfterRead(const std::shared_ptr<PendingLoad>& load, const Decoded& decoded) {
  if (!decoded.ok()) return Finish(load, decoded.status());
  load->decoded = *decoded;
  LoadNeeds(load);
}

void SourceLoads::LoadNeeds(const std::shared_ptr<PendingLoad>& load) {
  // What it held stays alive until it has asked again.
  const std::vector<Want> earlier = std::exchange(load->needs, {});
  load->ticket = std::make_shared<int>();
  load->missing = 0;
  for (const AssetKey& key : load->decoded->needs) {
    Want want = Load(key, load->detail, load->priority.get(), true);
    const std::shared_ptr<PendingLoad> need = want.load();
    // A circle is an error in the content. It is cut here, so that it can be loaded and freed.
    if (std::set<const PendingLoad*> seen; Reaches(*need, *load, seen)) continue;
    load->needs.push_back(std::move(want));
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
  LoadedAsset& asset = *load->decoded;
  asset.with_needs = asset.own;
  asset.current_as_of = changes_;
  for (const Want& want : load->needs) {
    const PendingLoad& need = *want.load();
    const absl::StatusOr<AssetRef> result =
        need.result.value_or(absl::InternalError("it is not loaded"));
    if (!result.ok())
      return Finish(
          load, absl::Status(result.status().code(), Cat(std::string(result.status().message()),
                                                         ", needed by ", asset.info.path.str())));
    asset.dependencies.emplace(need.key, *result);
    asset.with_needs = asset.with_needs.Both(LoadedAsset::Of(**result).with_needs);
  }
  if (const absl::Status status = CheckSlots(asset); !status.ok()) return Finish(load, status);

  // Another load of it may have ended first, with as much.
  AssetRef handle = Current(load->key, load->detail);
  if (handle == nullptr || !LoadedAsset::Of(*handle).with_needs.Covers(load->detail)) {
    published_.push_back(handle = shared_.dropped.Lend(std::move(load->decoded)));
    Forget(load->key, nullptr);
    current_.emplace(load->key, handle);
  }
  Finish(load, std::move(handle));
}

void SourceLoads::Finish(const std::shared_ptr<PendingLoad>& load,
                         absl::StatusOr<AssetRef> result) {
  for (auto [entry, end] = pending_.equal_range(load->key); entry != end;)
    entry = entry->second.lock() == load ? pending_.erase(entry) : std::next(entry);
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

void SourceLoads::UseNewDecoders() {
  changes_ = shared_.dropped.NoteChange(source_.id, [](const AssetKey& /*key*/) { return true; });
  Held();
  RestartPending([](const AssetKey& /*key*/) { return true; });
}

Reload SourceLoads::Apply(SourceChange change) {
  // Letting a generation go may be a call to its daemon.
  std::shared_ptr<const Container> old =
      std::exchange(source_.container, std::move(change.container));
  if (source_.container != nullptr) UseContainer();
  shared_.workers.Run({shared_.decoders, LoadPriority()},
                      [old = std::move(old)]() -> Workers::Task { return [] {}; });

  Reload reload{source_.id, change.generation, std::move(change.changed),
                std::move(change.removed)};
  std::set<AssetKey> changed;
  for (const auto* list : {&reload.changed, &reload.removed}) {
    for (const AssetInfo& asset : *list) changed.insert(asset.key);
  }
  const auto has_changed = [&](const AssetKey& key) {
    return change.start_afresh || changed.contains(key);
  };
  const std::vector<AssetRef> held = Held();
  const uint64_t before =
      std::exchange(changes_, shared_.dropped.NoteChange(source_.id, has_changed));

  std::set<const Asset*> outdated;
  std::set<AssetKey> listed = changed;
  for (const AssetRef& asset : held) {
    const bool needs_outdated =
        std::any_of(asset->dependencies.begin(), asset->dependencies.end(),
                    [&](const auto& need) { return outdated.contains(need.second.get()); });
    std::atomic<uint64_t>& current_as_of = LoadedAsset::Of(*asset).current_as_of;
    if (!has_changed(asset->info.key) && current_as_of == before) current_as_of = changes_;
    if (!needs_outdated && !has_changed(asset->info.key)) continue;
    outdated.insert(asset.get());
    Forget(asset->info.key, asset);
    if (listed.insert(asset->info.key).second)
      (change.start_afresh ? reload.changed : reload.dependants).push_back(asset->info);
  }
  SortByPath(reload.dependants);
  RestartPending(has_changed);
  return reload;
}

void SourceLoads::RestartPending(const std::function<bool(const AssetKey&)>& has_changed) {
  // First every load lets go of what it was waiting for, so that none can finish with an old part.
  std::vector<std::shared_ptr<PendingLoad>> waiting;
  std::vector<std::shared_ptr<PendingLoad>> kept;
  for (const auto& [key, weak] : pending_) kept.push_back(weak.lock());
  for (const std::shared_ptr<PendingLoad>& load : kept) {
    if (has_changed(load->key)) {
      load->decoded = nullptr;
      load->needs.clear();
      Read(load);
    } else if (load->decoded != nullptr) {
      load->ticket = nullptr;
      waiting.push_back(load);
    }
  }
  for (const std::shared_ptr<PendingLoad>& load : waiting) LoadNeeds(load);
}

}  // namespace content
