// The assets and rows of one profile's root, in every recent generation at once: each version has
// the generation it was born in and the one it died in. So a reader of any generation needs no lock
// and no long transaction, and generations share whatever did not change.

#ifndef CONTENT_INDEX_ROOT_TABLE_H_
#define CONTENT_INDEX_ROOT_TABLE_H_

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "format/blob.h"
#include "index/catalog.h"

namespace content {

inline constexpr Generation kForever{std::numeric_limits<int64_t>::max()};

// Reads a root as it is being built.
inline constexpr Generation kNewest{kForever.number - 1};

struct AssetRecord {
  int64_t id = 0;
  AssetKey key;
  VirtualPath path;
  AssetType type = AssetType::kNone;
  uint64_t size = 0;
  Guid guid;
  std::string source;
  bool is_main = false;
  bool stale = false;
  bool orphan = false;  // Its source no longer makes it. It stays while another asset needs it.
  Hash128 content;
  Sha256Digest digest{};
  uint32_t slot = 0;     // Its place among the index's entries.
  uint32_t strings = 0;  // Its place in the index's string table.
  Generation born;
  Generation died = kForever;
  Generation touched;  // When its entry in the index last changed.
  ProfileId profile = 0;
  std::string exports;  // What other sources' links may read of it, beside its descriptor.

  void Fields(auto& f) {
    f(id, key, path, type, size, guid, source, is_main, stale, orphan, content, digest, slot,
      strings, born, died, touched, profile, exports);
  }
};

struct AssetIdentity {
  AssetKey key;
  Guid guid;
  AssetType type = AssetType::kNone;

  void Fields(auto& f) { f(key, guid, type); }
};

// What a load needs of an asset, which is much quicker to read than all of it.
struct DescribedAsset {
  VirtualPath path;
  AssetType type = AssetType::kNone;
  Guid guid;
  std::string source;
  bool stale = false;
  Sha256Digest digest{};
  std::string descriptor;

  void Fields(auto& f) { f(path, type, guid, source, stale, digest, descriptor); }
};

struct RowRecord {
  uint32_t index = 0;
  Hash128 identity;
  uint32_t users = 0;
  ResourceRow row;

  RowId id() const { return {row.kind, index}; }
  void Fields(auto& f) { f(index, identity, users, row); }
};

class RootTable {
 public:
  // Reads as of `generation`; what is changed takes effect in it.
  RootTable(Database& database, ProfileId profile, Generation generation)
      : db_(database), profile_(profile), at_(generation) {}

  // The publisher's own record of the root.
  std::string State() const;
  void SetState(std::string_view state);

  std::optional<AssetRecord> Find(const AssetKey& key) const;
  std::optional<AssetRecord> Find(Guid guid) const;
  // Of the newest asset that has had this key, in any generation that is remembered.
  Guid LastGuidOf(const AssetKey& key) const;
  // The newest asset that has had this GUID, likewise.
  std::optional<AssetRecord> LastWith(Guid guid) const;
  std::vector<AssetRecord> OfSource(std::string_view source) const;
  std::vector<AssetRecord> From(std::string_view path, size_t limit) const;  // In path order.
  std::vector<AssetRecord> Closure(const AssetKey& key, bool reverse, bool direct) const;
  std::optional<std::string> Descriptor(const AssetRecord& asset) const;
  std::optional<DescribedAsset> Describe(const AssetKey& key) const;
  std::vector<AssetRecord> BornSince(Generation since) const;
  std::vector<AssetRecord> RemovedSince(Generation since) const;

  // These describe only the newest generation.
  void ForEachTouched(Generation since, const std::function<void(AssetRecord&)>& visit) const;

  void ForEachIdentity(const std::function<void(AssetIdentity&)>& visit) const;
  std::optional<AssetRecord> AtSlot(uint32_t slot) const;
  std::vector<AssetRecord> Orphans() const;
  bool HasOwnedDependant(const AssetKey& key) const;

  // Returns its id.
  int64_t Add(AssetRecord asset, std::string_view descriptor,
              const std::vector<AssetHandle>& needs);
  void SetOwner(const AssetRecord& asset);
  void SetPlace(const AssetRecord& asset);
  void Kill(const AssetRecord& asset);

  std::optional<RowRecord> FindRow(const RowId& id) const;
  std::optional<RowRecord> FindRow(const Hash128& identity) const;
  std::vector<RowRecord> AllRows(ResourceKind kind) const;  // By number.
  void ForEachRow(ResourceKind kind, const std::function<void(RowRecord&)>& visit) const;
  std::vector<RowId> RowsChangedSince(Generation since) const;
  void AddRow(const RowRecord& row);
  void SetUsers(const RowRecord& row);
  void KillRow(const RowId& id);
  void FreeRow(const RowId& id);
  std::optional<uint32_t> TakeFreeRow(ResourceKind kind);

  void KillEverything();

  // Drops the descriptors and edges of assets that died in (after, until].
  void DropBodies(Generation after, Generation until);
  // Drops every trace of what died by `until`.
  void DropHistory(Generation until);

 private:
  Database& db_;
  ProfileId profile_;
  Generation at_;
};

}  // namespace content

#endif  // CONTENT_INDEX_ROOT_TABLE_H_
