// Builds a profile's next generation in the catalog, one delta at a time.
//
// It keeps the root closed under dependencies whatever the order of the deltas: an asset that its
// source no longer makes becomes an orphan, and goes only when no asset with a source needs it.

#ifndef CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_
#define CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_

#include <optional>
#include <set>
#include <string>

#include "container/listed_container.h"
#include "cooker/publish/payload_file.h"
#include "format/container_index.h"

namespace content {

struct AssetChange {
  std::optional<AssetRecord> before;
  AssetRecord after;
};

class RootEditor {
 public:
  RootEditor(Database& database, ProfileId profile, const std::string& folder, RootState& state);

  // A delta is applied in three steps, so that its payloads can be copied on another thread.
  //
  // Sets room aside for those that the root lacks. Gives nothing while another delta's copy of one
  // of them is out.
  absl::StatusOr<std::optional<std::vector<PayloadCopy>>> ReservePayloads(const RootDelta& delta);
  // Takes all those copies back, whether or not they went well.
  void AddPayloads(const std::vector<PayloadCopy>& copies);
  // For a delta whose payloads are all there. Gives what became of each of the source's assets.
  std::vector<AssetChange> Apply(const RootDelta& delta);

  // An orphan is not needed where the base has an asset of its key.
  void SetBase(std::shared_ptr<const ListedContainer> base) { base_ = std::move(base); }

  // Drops what nothing needs. Returns whether the content differs from the last generation's.
  bool DropUnneeded();

  // Fixes the layout of the index and the data files, and adds what must be synced to `unsynced`.
  absl::Status Seal(std::set<std::string>& unsynced);

  // Makes the next generation a new one, even with the same content.
  void MarkChanged() { changed_ = true; }
  bool has_changes() const { return changed_; }

  // Keys whose assets came, went or changed since the last call.
  std::set<AssetKey> TakeTouched() { return std::exchange(touched_, {}); }

  // Forgets every asset, row and data file.
  void Clear();

  // The generation being built.
  RootTable table() const { return {database_, profile_, state_.generation.Next()}; }
  Generation next_generation() const { return state_.generation.Next(); }
  PayloadFile& payloads(ResourceKind kind) { return payloads_[kind]; }

 private:
  AssetChange Put(const LinkedAsset& linked, const std::string& source);
  std::string WithRowNumbers(const LinkedAsset& linked);
  void Kill(const AssetRecord& asset);
  void Remove(const AssetRecord& asset);
  void LayOutIndex();

  Database& database_;
  ProfileId profile_;
  RootState& state_;
  PerKind<PayloadFile> payloads_;
  std::set<Hash128> being_copied_;
  std::set<RowId> maybe_unused_;
  std::set<AssetKey> touched_;
  std::shared_ptr<const ListedContainer> base_;
  bool changed_ = false;
};

IndexEntry EntryOf(const AssetRecord& asset);
std::vector<FileRecord> FileRecordsOf(const RootState& state);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_
