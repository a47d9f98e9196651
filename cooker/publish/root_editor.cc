#include "cooker/publish/root_editor.h"

#include "base/status.h"
#include "format/descriptor.h"

namespace content {

IndexEntry EntryOf(const AssetRecord& asset) {
  return {asset.key, asset.path.DescriptorPath(), asset.path, asset.type, asset.size, asset.digest};
}

std::vector<FileRecord> FileRecordsOf(const RootState& state) {
  std::vector<FileRecord> files;
  for (const ResourceKind kind : kResourceKinds) {
    files.push_back({TableFile(kind), TablePath(kind), state.data[kind].row_count * RowSize(kind)});
    files.push_back({DataFile(kind), DataPath(kind), state.data[kind].capacity});
  }
  return files;
}

RootEditor::RootEditor(Database& database, ProfileId profile, const std::string& folder,
                       RootState& state)
    : database_(database),
      profile_(profile),
      state_(state),
      payloads_{{PayloadFile(folder, ResourceKind::kBuffer, state),
                 PayloadFile(folder, ResourceKind::kTexture, state)}} {}

absl::StatusOr<std::optional<std::vector<PayloadCopy>>> RootEditor::ReservePayloads(
    const RootDelta& delta) {
  RootTable next = table();
  PerKind<std::vector<PayloadSource>> missing;
  std::set<Hash128> seen;
  for (const LinkedAsset& asset : delta.assets) {
    for (const PayloadSource& from : asset.payloads) {
      const Hash128& identity = from.payload.identity;
      if (being_copied_.contains(identity)) return std::nullopt;
      if (!from.result.empty() && seen.insert(identity).second && !next.FindRow(identity))
        missing[from.payload.row.kind].push_back(from);
    }
  }
  std::vector<PayloadCopy> copies;
  for (const ResourceKind kind : kResourceKinds) {
    const std::shared_ptr<const File> file = payloads_[kind].file();
    RETURN_IF_ERROR(payloads_[kind].Reserve(next, missing[kind], copies));
    // A new file must be published, even if no asset comes to use it.
    changed_ |= payloads_[kind].file() != file;
  }
  for (const PayloadCopy& copy : copies) being_copied_.insert(copy.source.payload.identity);
  return copies;
}

void RootEditor::AddPayloads(const std::vector<PayloadCopy>& copies) {
  RootTable next = table();
  for (const PayloadCopy& copy : copies) {
    being_copied_.erase(copy.source.payload.identity);
    if (const auto row = payloads_[copy.source.payload.row.kind].Add(next, copy))
      maybe_unused_.insert(*row);
    changed_ = true;
  }
}

std::vector<AssetChange> RootEditor::Apply(const RootDelta& delta) {
  std::set<VirtualPath> made;
  for (const LinkedAsset& asset : delta.assets) made.insert(asset.path);
  std::vector<AssetChange> changes;
  RootTable next = table();
  for (const AssetRecord& old : next.OfSource(delta.source)) {
    if (made.contains(old.path)) continue;
    AssetRecord& after = changes.emplace_back(AssetChange{old, old}).after;
    after.stale = true;
    after.orphan |= !delta.keep_as_stale;
    next.SetOwner(after);
  }
  for (const LinkedAsset& asset : delta.assets) changes.push_back(Put(asset, delta.source));
  return changes;
}

AssetChange RootEditor::Put(const LinkedAsset& linked, const std::string& source) {
  RootTable next = table();
  AssetRecord asset{.key = AssetKey::Of(linked.path),
                    .path = linked.path,
                    .type = linked.type,
                    .size = linked.descriptor.size(),
                    .guid = linked.guid,
                    .source = source,
                    .is_main = linked.is_main,
                    .content = linked.content,
                    .digest = linked.digest,
                    .exports = linked.exports};
  std::optional<AssetRecord> old = next.Find(asset.key);
  if (old && old->content == asset.content) {
    asset.id = old->id;
    if (old->stale || old->guid != asset.guid || old->source != source ||
        old->is_main != asset.is_main || old->exports != asset.exports) {
      next.SetOwner(asset);
      touched_.insert(asset.key);
    }
    return {std::move(old), std::move(asset)};
  }

  std::string numbered;
  if (!linked.payloads.empty()) {
    numbered = WithRowNumbers(linked);
    asset.digest = Sha256(numbered);
  }
  if (old) {
    Kill(*old);
    asset.slot = old->slot;
    asset.strings = old->strings;
  } else {
    asset.slot = state_.asset_count++;
    asset.strings = static_cast<uint32_t>(state_.strings_used);
    state_.strings_used += EncodeEntryStrings(EntryOf(asset)).size();
  }
  asset.id = next.Add(asset, linked.payloads.empty() ? linked.descriptor : numbered, linked.needs);
  touched_.insert(asset.key);
  state_.digest += asset.content;
  changed_ = true;
  return {std::move(old), std::move(asset)};
}

// Also counts the asset among each row's users.
std::string RootEditor::WithRowNumbers(const LinkedAsset& linked) {
  RootTable next = table();
  References references = *ReadReferences(linked.descriptor);
  for (size_t i = 0; i < references.rows.size(); ++i) {
    std::optional<RowRecord> row = next.FindRow(linked.payloads[i].payload.identity);
    references.rows[i].index = row ? row->index : 0;
    if (!row) continue;
    ++row->users;
    next.SetUsers(*row);
  }
  return ReplaceReferences(linked.descriptor, references);
}

void RootEditor::Kill(const AssetRecord& asset) {
  RootTable next = table();
  const References references =
      ReadReferences(next.Descriptor(asset).value_or("")).value_or(References{});
  for (const RowId& id : references.rows) {
    std::optional<RowRecord> row = next.FindRow(id);
    if (!row) continue;
    if (--row->users == 0) maybe_unused_.insert(id);
    next.SetUsers(*row);
  }
  next.Kill(asset);
  touched_.insert(asset.key);
  state_.digest -= asset.content;
  changed_ = true;
}

// The index's last entry fills the hole.
void RootEditor::Remove(const AssetRecord& asset) {
  Kill(asset);
  RootTable next = table();
  if (std::optional<AssetRecord> last = next.AtSlot(--state_.asset_count)) {
    last->slot = asset.slot;
    next.SetPlace(*last);
  }
}

bool RootEditor::DropUnneeded() {
  RootTable next = table();
  std::set<AssetKey> needed;
  const std::vector<AssetRecord> orphans = next.Orphans();
  for (const AssetRecord& orphan : orphans) {
    if (!next.HasOwnedDependant(orphan.key)) continue;
    needed.insert(orphan.key);
    for (const AssetRecord& below : next.Closure(orphan.key, false, false))
      needed.insert(below.key);
  }
  if (base_ != nullptr)
    std::erase_if(needed, [&](const AssetKey& key) { return base_->AssetOf(key) != nullptr; });
  for (const AssetRecord& orphan : orphans) {
    // Each removal moves another entry, so the slot is read again.
    if (const auto current = needed.contains(orphan.key) ? std::nullopt : next.Find(orphan.key))
      Remove(*current);
  }
  for (const RowId& id : std::exchange(maybe_unused_, {})) {
    const std::optional<RowRecord> row = next.FindRow(id);
    if (row && row->users == 0) payloads_[id.kind].Remove(next, *row);
  }
  return std::exchange(changed_, false);
}

absl::Status RootEditor::Seal(std::set<std::string>& unsynced) {
  RootTable next = table();
  for (const ResourceKind kind : kResourceKinds)
    RETURN_IF_ERROR(payloads_[kind].Seal(next, unsynced));
  if (state_.slot_capacity == 0 || state_.asset_count > state_.slot_capacity ||
      state_.strings_used > state_.strings_capacity)
    LayOutIndex();
  return absl::OkStatus();
}

// Closes the gaps that removed assets left among the strings, and makes room for as many again.
void RootEditor::LayOutIndex() {
  constexpr uint32_t kSpareSlots = 64;
  constexpr uint64_t kSpareStrings = 8192;
  RootTable next = table();
  state_.strings_used = 0;
  struct Place {
    int64_t id;
    uint32_t slot;
    uint32_t strings;
    size_t size;
  };
  std::vector<Place> places;
  next.ForEachTouched({}, [&](const AssetRecord& asset) {
    places.push_back(
        {asset.id, asset.slot, asset.strings, EncodeEntryStrings(EntryOf(asset)).size()});
  });
  std::sort(places.begin(), places.end(),
            [](const Place& a, const Place& b) { return a.strings < b.strings; });
  for (const Place& place : places) {
    const auto strings = static_cast<uint32_t>(state_.strings_used);
    if (place.strings != strings)
      next.SetPlace({.id = place.id, .slot = place.slot, .strings = strings});
    state_.strings_used += place.size;
  }
  state_.slot_capacity = 2 * state_.asset_count + kSpareSlots;
  state_.strings_capacity = 2 * state_.strings_used + kSpareStrings;
  state_.index_since = state_.generation.Next();
}

void RootEditor::Clear() {
  table().KillEverything();
  for (const ResourceKind kind : kResourceKinds) payloads_[kind].Clear();
  state_.digest = {};
  state_.asset_count = state_.slot_capacity = 0;
  state_.strings_used = 0;
  state_.rebuilding = true;
  maybe_unused_.clear();
  changed_ = true;
}

}  // namespace content
