// Builds a profile's next generation in the catalog, one delta at a time.
//
// It keeps the root closed under dependencies whatever the order of the deltas: an asset that its
// source no longer makes becomes an orphan, and goes only when no asset with a source needs it.

#ifndef CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_
#define CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_

#include <optional>
#include <set>
#include <string>

#include "cooker/jobs/result_store.h"
#include "cooker/link/root_delta.h"
#include "cooker/publish/payload_file.h"
#include "format/container_index.h"

namespace content {

class RootEditor {
 public:
  RootEditor(Database& database, ProfileId profile, const std::string& folder, RootState& state,
             ResultStore& store);

  // As ApplyDelta.
  absl::StatusOr<std::optional<Hash128>> Apply(const RootDelta& delta);

  // Drops what nothing needs, once the payloads' writes are finished. Returns whether the content
  // differs from the last generation's.
  bool DropUnneeded();

  // Fixes the layout of the index and the data files, and adds what must be synced to `unsynced`.
  absl::Status Seal(std::set<std::string>& unsynced);

  // Makes the next generation a new one, even with the same content.
  void MarkChanged() { changed_ = true; }

  // Keys whose assets came, went or changed since the last call.
  std::set<AssetKey> TakeTouched() { return std::exchange(touched_, {}); }

  // Forgets every asset, row and data file.
  void Clear();

  // The generation being built.
  RootTable table() const { return {database_, profile_, state_.generation.Next()}; }
  PayloadFile& payloads(ResourceKind kind) { return payloads_[kind]; }

 private:
  absl::StatusOr<std::optional<Hash128>> StorePayloads(const LinkedAsset& asset);
  void Put(const LinkedAsset& linked, const std::string& source);
  void Kill(const AssetRecord& asset);
  void Remove(const AssetRecord& asset);
  void LayOutIndex();

  Database& database_;
  ProfileId profile_;
  RootState& state_;
  ResultStore& store_;
  PerKind<PayloadFile> payloads_;
  std::set<RowId> maybe_unused_;
  std::set<AssetKey> touched_;
  bool changed_ = false;
};

IndexEntry EntryOf(const AssetRecord& asset);
std::vector<FileRecord> FileRecordsOf(const RootState& state);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_ROOT_EDITOR_H_
