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
                       RootState& state, ResultStore& store)
    : database_(database),
      profile_(profile),
      state_(state),
      store_(store),
      payloads_{{PayloadFile(folder, ResourceKind::kBuffer, state),
                 PayloadFile(folder, ResourceKind::kTexture, state)}} {}

absl::StatusOr<std::optional<Hash128>> RootEditor::Apply(const RootDelta& delta) {
  for (const LinkedAsset& asset : delta.assets) {
    ASSIGN_OR_RETURN(const std::optional<Hash128> damaged, StorePayloads(asset));
    if (damaged) return damaged;
  }
  std::set<VirtualPath> made;
  for (const LinkedAsset& asset : delta.assets) made.insert(asset.path);
  RootTable next = table();
  for (AssetRecord& old : next.OfSource(delta.source)) {
    if (made.contains(old.path)) continue;
    old.stale = true;
    old.orphan |= !delta.keep_as_stale;
    next.SetOwner(old);
  }
  for (const LinkedAsset& asset : delta.assets) Put(asset, delta.source);
  return std::nullopt;
}

absl::StatusOr<std::optional<Hash128>> RootEditor::StorePayloads(const LinkedAsset& asset) {
  RootTable next = table();
  for (const PayloadSource& from : asset.payloads) {
    const StoredPayload& payload = from.payload;
    if (from.result.empty() || next.FindRow(payload.identity)) continue;
    const absl::Status added = payloads_[payload.row.kind].Add(
        next, payload,
        [&](const ChunkSink& sink) { return store_.StreamPayload(from.result, payload, sink); });
    // Making room may have compacted the file, which must then be published.
    changed_ = true;
    if (absl::IsDataLoss(added)) return from.result;
    RETURN_IF_ERROR(added);
    maybe_unused_.insert(next.FindRow(payload.identity).value_or(RowRecord{}).id());
  }
  return std::nullopt;
}

void RootEditor::Put(const LinkedAsset& linked, const std::string& source) {
  RootTable next = table();
  std::vector<ResourceRow> rows;
  rows.reserve(linked.payloads.size());
  for (const PayloadSource& payload : linked.payloads) rows.push_back(payload.payload.row);
  AssetRecord asset{.key = AssetKey::Of(linked.path),
                    .path = linked.path,
                    .type = DecodeBlob(linked.descriptor)->type,
                    .size = linked.descriptor.size(),
                    .guid = linked.guid,
                    .source = source,
                    .is_main = linked.is_main,
                    .content = ContentHash(linked.path, linked.descriptor, rows)};
  const std::optional<AssetRecord> old = next.Find(asset.key);
  if (old && old->content == asset.content) {
    asset.id = old->id;
    if (old->stale || old->guid != asset.guid || old->source != source ||
        old->is_main != asset.is_main) {
      next.SetOwner(asset);
      touched_.insert(asset.key);
    }
    return;
  }

  References references = *ReadReferences(linked.descriptor);
  for (size_t i = 0; i < references.rows.size(); ++i) {
    std::optional<RowRecord> row = next.FindRow(linked.payloads[i].payload.identity);
    references.rows[i].index = row ? row->index : 0;
    if (!row) continue;
    ++row->users;
    next.SetUsers(*row);
  }
  const std::string descriptor = ReplaceReferences(linked.descriptor, references);
  asset.digest = Sha256(descriptor);
  if (old) {
    Kill(*old);
    asset.slot = old->slot;
    asset.strings = old->strings;
  } else {
    asset.slot = state_.asset_count++;
    asset.strings = static_cast<uint32_t>(state_.strings_used);
    state_.strings_used += EncodeEntryStrings(EntryOf(asset)).size();
  }
  next.Add(asset, descriptor, *DependenciesOf(linked.path, descriptor));
  touched_.insert(asset.key);
  state_.digest += asset.content;
  changed_ = true;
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
  for (const AssetRecord& orphan : orphans) {
    // Each removal moves another entry, so the slot is read again.
    if (const auto current = needed.contains(orphan.key) ? std::nullopt : next.Find(orphan.key))
      Remove(*current);
  }
  for (const RowId& id : std::exchange(maybe_unused_, {})) {
    const std::optional<RowRecord> row = next.FindRow(id);
    if (!row || row->users > 0) continue;
    PayloadFile& payloads = payloads_[id.kind];
    if (row->apart && payloads.file() != nullptr)
      store_.SavePayload(row->identity, [&](const ChunkSink& sink) {
        return payloads.file()->Stream(row->row.offset, row->row.size, sink);
      });
    payloads.Remove(next, *row);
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
