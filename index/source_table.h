// Sources, their names and their GUIDs: what all profiles share.

#ifndef CONTENT_INDEX_SOURCE_TABLE_H_
#define CONTENT_INDEX_SOURCE_TABLE_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "format/identifiers.h"
#include "index/database.h"
#include "index/setting_values.h"

namespace content {

using GuidsByName = std::map<std::string, Guid>;

// What a meta records of a source, apart from its settings.
struct Identity {
  Guid guid;
  std::string suffix;
  GuidsByName parts;
  GuidsByName nodes;
  // Those that a re-export lacked. No source holds their GUIDs until they return.
  GuidsByName gone_parts;
  GuidsByName gone_nodes;
  // By a part's name, an earlier one that its path or a binding still goes by.
  std::map<std::string, std::string> earlier_names;

  bool operator==(const Identity&) const = default;
  void Fields(auto& f) { f(guid, suffix, parts, nodes, gone_parts, gone_nodes, earlier_names); }
};

// A part or node as an import last showed it, to know it again after a re-export.
struct SeenPart {
  std::string name;
  Hash128 content;

  bool operator==(const SeenPart&) const = default;
  void Fields(auto& f) { f(name, content); }
};
using SeenParts = std::map<Guid, SeenPart>;

enum class SourceState : uint8_t {
  kPresent = 0,
  kOnlyMeta,  // The source is gone, and its meta is not.
  kDeparted,  // Both are gone. It is remembered in case it comes back.
};

// Whether the watcher may write a meta. A cook always may.
enum class MetaWait : uint8_t {
  kNone = 0,
  kIfCommitted,  // Not if git has the source: the meta would be one that git took away.
  kForCook,
};

// What the catalog knew of a source before a frozen cook, which goes by the tree alone.
struct SourceMemory {
  SourceState state = SourceState::kDeparted;
  Hash128 hash;
  Hash128 meta_hash;
  std::string meta_from;
  std::string meta_settings;
  Identity identity;
  SeenParts seen_parts;
  SeenParts seen_nodes;

  bool operator==(const SourceMemory&) const = default;
  void Fields(auto& f) {
    f(state, hash, meta_hash, meta_from, meta_settings, identity, seen_parts, seen_nodes);
  }
};

struct SourceRecord {
  std::string path;
  SourceState state = SourceState::kDeparted;
  std::string changed;  // Why it or its meta must be looked at again; or empty.
  std::string importer;
  SettingValues settings;  // From its rules and its meta.
  Hash128 hash;

  Hash128 meta_hash;            // Of the meta as it was read; empty when there is none.
  std::string meta_suffix;      // The suffix that it holds.
  std::string meta_from;        // A meta elsewhere that is to be moved here.
  bool meta_unwritten = false;  // The meta on disk does not hold `identity` yet.
  std::string meta_error;       // Why writing it failed.
  MetaWait meta_wait = MetaWait::kNone;
  std::string meta_settings;  // The JSON of its "settings", if it has any, or is to get some.

  bool own_guid = false;  // The file holds its GUID itself, and needs no meta.
  Identity identity;
  SeenParts seen_parts;
  SeenParts seen_nodes;
  bool has_new_guids = false;           // They were made here, and came from no meta.
  std::vector<SourceMemory> set_aside;  // None, or one.

  std::string family;      // Shared by all sources that could want one name.
  VirtualPath name;        // Of the main asset; empty when it has none.
  std::string file_name;   // Case-folded.
  int64_t arrived_at = 0;  // Zero if it was there when the catalog was made.
  int64_t absent_since = 0;
  bool just_left = false;  // Whether another file has taken its place is yet to be decided.

  Diagnostics meta_diagnostics;
  Diagnostics guid_diagnostics;
  Diagnostics name_diagnostics;

  bool present() const { return state == SourceState::kPresent; }
  Diagnostics diagnostics() const;

  bool operator==(const SourceRecord&) const = default;
  void Fields(auto& f) {
    // Derived, for their indexes.
    bool has_diagnostics =
        !guid_diagnostics.empty() || !meta_diagnostics.empty() || !name_diagnostics.empty();
    bool is_set_aside = !set_aside.empty();
    f(path, state, changed, importer, settings, hash, meta_hash, meta_suffix, meta_from,
      meta_unwritten, meta_error, own_guid, identity.guid, identity.suffix, identity.parts,
      identity.nodes, seen_parts, seen_nodes, family, name, file_name, absent_since,
      has_diagnostics, meta_diagnostics, guid_diagnostics, name_diagnostics, identity.gone_parts,
      identity.gone_nodes, identity.earlier_names, meta_wait, meta_settings, has_new_guids,
      arrived_at, just_left, is_set_aside, set_aside);
  }
};

// What other sources' links read of a record. Its size does not depend on the source's parts.
struct SourceSummary {
  std::string path;
  SourceState state = SourceState::kDeparted;
  std::string importer;
  SettingValues settings;
  Hash128 hash;
  bool own_guid = false;
  Guid guid;
  VirtualPath name;
  Diagnostics meta_diagnostics;
  Diagnostics guid_diagnostics;
  Diagnostics name_diagnostics;

  bool present() const { return state == SourceState::kPresent; }
  bool has_errors() const {
    return HasErrors(meta_diagnostics) || HasErrors(guid_diagnostics) ||
           HasErrors(name_diagnostics);
  }
  void Fields(auto& f) {
    f(path, state, importer, settings, hash, own_guid, guid, name, meta_diagnostics,
      guid_diagnostics, name_diagnostics);
  }
};

// Another source that holds one of a source's GUIDs.
struct GuidConflict {
  Guid guid;
  std::string source;
  bool owns = false;  // It had the GUID to itself once.

  void Fields(auto& f) { f(guid, source, owns); }
};

class SourceTable {
 public:
  explicit SourceTable(Database& database) : db_(database) {}

  std::optional<SourceRecord> Find(std::string_view path) const;
  std::optional<SourceSummary> Summary(std::string_view path) const;
  // The present source of that family whose main asset has this path.
  std::optional<SourceSummary> Named(std::string_view family, std::string_view name) const;
  void Put(const SourceRecord& source);
  // Each of these changes only some columns, which spares most of the indexes.
  void PutIdentity(const SourceRecord& source);
  void PutMetaState(const SourceRecord& source);
  void PutName(const SourceRecord& source);
  void Erase(std::string_view path);

  // Adds the source if it is unknown. An earlier reason stays.
  void MarkChanged(std::string_view path, std::string_view reason);

  std::vector<std::string> Present() const;
  std::vector<std::string> Changed() const;

  std::vector<std::string> OrphanMetas() const;
  // Without `also_waiting`, not those that have failed or that wait for a cook.
  std::vector<std::string> WithUnwrittenMeta(bool also_waiting) const;
  // The sources that have yet to bring a meta along, by that meta.
  std::map<std::string, std::string> Adopters() const;
  std::vector<std::string> SetAside() const;  // In order.
  std::vector<std::string> JustLeft() const;
  std::vector<std::string> WithGoneParts() const;
  bool HasAbsent() const;
  std::vector<SourceRecord> Absent() const;
  // Those whose metas could not be written, or that share a GUID with another.
  std::vector<std::string> WithMetaTrouble() const;
  std::vector<std::string> WithFileName(std::string_view folded, SourceState state) const;
  std::vector<SourceRecord> WithDiagnostics() const;
  // The present ones whose families lie below that case-folded virtual folder.
  std::vector<std::string> InFamiliesBelow(std::string_view folder) const;
  std::vector<SourceRecord> InFamily(std::string_view family) const;
  std::vector<SourceRecord> AbsentWithHash(const Hash128& hash) const;
  // The present ones that got new GUIDs after that time.
  std::vector<SourceRecord> NewWithHash(const Hash128& hash, int64_t after) const;
  // Those that several present sources have, in order. It reads the whole table.
  std::vector<Hash128> SharedHashes() const;
  // Those whose paths are that one with an extension.
  std::vector<SourceRecord> WithStem(std::string_view stem) const;
  void ForgetDeparted(int64_t before);

  bool IsTaken(Guid guid) const;
  std::vector<std::string> HoldersOf(Guid guid) const;
  // Returns those that it took or gave up.
  std::set<Guid> SetGuids(std::string_view source, const std::set<Guid>& guids);
  std::vector<GuidConflict> ConflictsOf(std::string_view source) const;
  void OwnUncontested(std::string_view source);

 private:
  Database& db_;
};

}  // namespace content

#endif  // CONTENT_INDEX_SOURCE_TABLE_H_
