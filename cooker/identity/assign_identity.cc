#include "cooker/identity/assign_identity.h"

#include <algorithm>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/adoption.h"
#include "cooker/identity/assign_names.h"
#include "cooker/identity/authored_guid.h"
#include "cooker/identity/duplicates.h"
#include "cooker/identity/meta.h"
#include "cooker/identity/source_memory.h"
#include "cooker/identity/succession.h"
#include "index/file_table.h"
#include "index/source_table.h"

namespace content {
namespace {

// What the links of other sources read of a record, beside its importer, names, GUIDs and errors.
auto SeenByOthers(const Project& project, const SourceRecord& source) {
  return std::pair(source.own_guid,
                   project.kinds().settings().WithTrait(Setting::kSeenByOthers, source.settings));
}

class Identifier {
 public:
  explicit Identifier(IdentityPass& pass)
      : pass_(pass),
        project_(pass.project),
        files_(pass.catalog.database()),
        sources_(pass.sources),
        changes_(pass.changes),
        tree_alone_(pass.options.tree_alone) {}

  void Run() {
    MarkWhatElseHasChanged();
    // Departures and sources with metas come first, so that adoption knows which GUIDs are free.
    std::vector<SourceRecord> arrivals;
    for (const std::string& path : sources_.Changed()) Revisit(path, arrivals);
    AdoptArrivals(arrivals);
    for (SourceRecord& heir : FindSuccessors(pass_)) {
      families_.insert(heir.family);
      Load(heir, !heir.meta_hash.empty());
    }
    ResolveDuplicates(pass_, claimants_);
    for (const std::string& family : families_) Name(family);
  }

 private:
  bool IsRegular(const std::optional<ScannedFile>& file) const {
    return file && file->kind == FileKind::kRegular;
  }

  void MarkWhatElseHasChanged() {
    if (tree_alone_) return MarkThoseThatRemember();
    for (const std::string& path : sources_.SetAside())
      sources_.MarkChanged(path, "the last cook was frozen");
    for (const auto& [meta, adopter] : sources_.Adopters()) {
      if (!project_.FolderOf(meta) || (files_.Find(meta) && !files_.Find(WithoutExtension(meta))))
        continue;
      // The meta's own source is back, or the meta is gone. So that may have been no move.
      std::optional<SourceRecord> source = sources_.Find(adopter);
      if (!source || !source->set_aside.empty() || files_.Find(MetaPath(adopter))) continue;
      Forget(*source);
      sources_.Put(*source);
      sources_.MarkChanged(adopter, Cat(meta, " is no longer its meta"));
    }
  }

  // What a source gets where its meta is silent also depends on which other files there are.
  void MarkThoseThatRemember() {
    const bool has_changes = !sources_.Changed().empty();
    const std::vector<std::string> done = sources_.SetAside();
    for (const std::string& path : sources_.WithUnwrittenMeta(true)) {
      if (has_changes || !std::binary_search(done.begin(), done.end(), path))
        sources_.MarkChanged(path, "a frozen cook goes by its meta alone");
    }
  }

  void Revisit(const std::string& path, std::vector<SourceRecord>& arrivals) {
    std::optional<SourceRecord> source = sources_.Find(path);
    if (!source) return;
    const std::optional<SourceKind> kind = project_.Classify(path);
    const std::optional<ScannedFile> file = files_.Find(path);
    const bool has_meta = files_.Find(MetaPath(path)).has_value();
    const bool was_present = source->present();
    const std::string reason = std::exchange(source->changed, "");
    const SourceMemory before = Recall(*source);
    source->file_name = FoldCase(BaseName(path));
    if (was_present) families_.insert(source->family);
    if (!kind || !IsRegular(file)) {
      if (was_present) Note(path, reason, true);
      source->just_left |= before.state == SourceState::kPresent && !file;
      Retire(*source, kind && has_meta && !file);
      return;
    }
    Note(path, reason, !was_present);
    if (was_present && source->importer != kind->kind->name) changes_.redefined.insert(path);
    source->importer = kind->kind->name;
    source->hash = file->hash;
    source->family = FamilyOf(project_.kinds(), kind->plain_name());
    source->just_left = false;
    families_.insert(source->family);
    if (tree_alone_) {
      // A new source that comes with its meta leaves nothing to remember.
      if (!has_meta || !before.identity.guid.empty() || was_present) source->set_aside = {before};
      // A GUID that the file holds is no memory, and must never go into a meta.
      if (source->own_guid && !source->set_aside.empty()) source->set_aside[0].identity = {};
      Forget(*source);
    }
    if (has_meta) source->meta_from.clear();
    const bool is_known = before.state == SourceState::kPresent && !source->identity.guid.empty();
    if (!has_meta && source->meta_from.empty() && !is_known) {
      if (was_present) Claim(path, {});
      arrivals.push_back(*std::move(source));
      return;
    }
    // Deleting a meta is how people get its settings back to the defaults.
    if (!before.meta_hash.empty()) source->meta_settings.clear();
    Load(*source, has_meta, tree_alone_ ? nullptr : &before);
  }

  void Note(const std::string& path, const std::string& reason, bool came_or_went) {
    changes_.sources.emplace(path, reason);
    if (came_or_went) changes_.arrived_or_left.insert(path);
  }

  void Retire(SourceRecord& source, bool leaves_meta) {
    if (source.present()) source.absent_since = FileClockNow();
    if (!source.name.empty()) changes_.names.insert(source.name.str());
    Claim(source.path, {});
    if (source.own_guid || GiveBackAdoptedMeta(source)) source.identity = {};
    const bool has_moved_on = source.state == SourceState::kOnlyMeta && !source.just_left &&
                              sources_.IsTaken(source.identity.guid);
    if (!leaves_meta && (source.identity.guid.empty() || has_moved_on)) {
      sources_.Erase(source.path);
      return;
    }
    sources_.Put({.path = source.path,
                  .state = leaves_meta ? SourceState::kOnlyMeta : SourceState::kDeparted,
                  .importer = source.importer,
                  .hash = source.hash,
                  .meta_settings = source.meta_settings,
                  .identity = source.identity,
                  .seen_parts = source.seen_parts,
                  .seen_nodes = source.seen_nodes,
                  .has_new_guids = source.has_new_guids,
                  .file_name = source.file_name,
                  .arrived_at = source.arrived_at,
                  .absent_since = source.absent_since,
                  .just_left = source.just_left});
  }

  // A meta that was never moved in is again one without a source, of the content that it had last.
  bool GiveBackAdoptedMeta(const SourceRecord& source) {
    std::optional<SourceRecord> owner = sources_.Find(WithoutExtension(source.meta_from));
    if (!owner || owner->state != SourceState::kOnlyMeta) return false;
    owner->importer = source.importer;
    owner->hash = source.hash;
    owner->identity = source.identity;
    sources_.Put(*owner);
    return true;
  }

  void AdoptArrivals(std::vector<SourceRecord>& arrivals) {
    const std::vector<std::string> origins = Adopt(pass_, arrivals);
    for (size_t i = 0; i < arrivals.size(); ++i) {
      SourceRecord& source = arrivals[i];
      if (origins[i].empty() && !tree_alone_) {
        Forget(source);
        source.meta_wait = MetaWait::kNone;
        source.has_new_guids = true;
        source.arrived_at = pass_.catalog.is_new() ? 0 : FileClockNow();
      }
      if (!origins[i].empty() && origins[i] != source.path)
        changes_.sources[source.path] = Cat("it moved here from ", origins[i]);
      Load(source, false);
    }
  }

  // Reads the meta of a present source. With none, the identity that it has stays.
  void Load(SourceRecord& source, bool has_meta, const SourceMemory* before = nullptr) {
    const SourceKind kind = project_.Classify(source.path).value_or(SourceKind{});
    const bool was_unreadable = HasErrors(source.meta_diagnostics);
    const auto seen =
        source.present() ? std::optional(SeenByOthers(project_, source)) : std::nullopt;
    const Hash128 old_meta = std::exchange(source.meta_hash, {});
    if (std::exchange(source.own_guid, false)) source.identity = {};
    source.state = SourceState::kPresent;
    source.meta_suffix.clear();
    source.meta_error.clear();
    source.meta_diagnostics.clear();
    source.meta_unwritten = !source.identity.guid.empty();
    source.settings = kind.settings;
    if (const std::optional<Meta> meta = ReadMeta(source, kind, has_meta)) {
      // A meta that only gives settings takes the GUIDs that are known.
      const bool gives_guids = !meta->identity.guid.empty() || !meta->identity.parts.empty();
      if (gives_guids) Replace(source, meta->identity, source.meta_hash != old_meta);
      source.meta_suffix = meta->identity.suffix;
      source.meta_unwritten = !has_meta || (!gives_guids && source.meta_unwritten);
      source.meta_settings = meta->settings_text;
      Override(source.settings, meta->settings);
    }
    if (before != nullptr) source.meta_wait = WaitOf(*before, source);
    const bool unreadable = HasErrors(source.meta_diagnostics);
    if (kind.kind->method == Kind::Method::kEvaluate || kind.kind->may_hold_guid)
      IdentifyDocument(kind, source);
    if (unreadable) source.meta_unwritten = false;
    if (unreadable != was_unreadable) changes_.arrived_or_left.insert(source.path);
    if (seen && *seen != SeenByOthers(project_, source)) changes_.redefined.insert(source.path);
    sources_.Put(source);
    Claim(source.path, AssetGuids(source.identity));
  }

  // Others read a document before it is linked, so it gets its GUID here. One in the file comes
  // first.
  void IdentifyDocument(const SourceKind& kind, SourceRecord& source) {
    const std::optional<Guid> written = kind.kind->may_hold_guid && !kind.has_command()
                                            ? ReadAuthoredGuid(project_.Absolute(source.path))
                                            : Guid{};
    if (!written) return;
    if (!written->empty()) {
      source.own_guid = true;
      source.identity = {*written, source.identity.suffix};
      source.meta_unwritten = !source.meta_from.empty();
    } else if (source.identity.guid.empty()) {
      source.identity.guid =
          GuidMaker(source, [&](Guid guid) { return sources_.IsTaken(guid); })("");
      source.meta_unwritten = true;
    }
  }

  void Replace(SourceRecord& source, const Identity& identity, bool is_new_meta) {
    if (identity.guid != source.identity.guid) {
      // What was seen under another GUID says nothing of this meta's parts.
      source.seen_parts = source.seen_nodes = {};
      if (!tree_alone_) RecallParts(source, identity.guid);
    } else if (is_new_meta) {
      // Whoever wrote it matched these parts to a file that may not be the one last seen here.
      const auto distrust = [](const GuidsByName& now, const GuidsByName& was, SeenParts& seen) {
        if (now == was) return;
        for (const auto& [name, guid] : now) seen.erase(guid);
      };
      distrust(identity.parts, source.identity.parts, source.seen_parts);
      distrust(identity.nodes, source.identity.nodes, source.seen_nodes);
    }
    source.identity = identity;
  }

  // After a move with the meta, what was known at the old path still holds.
  void RecallParts(SourceRecord& source, Guid guid) {
    source.has_new_guids = false;
    for (const SourceRecord& absent : sources_.AbsentWithHash(source.hash)) {
      if (absent.identity.guid != guid || absent.path == source.path) continue;
      source.seen_parts = absent.seen_parts;
      source.seen_nodes = absent.seen_nodes;
      source.has_new_guids = absent.has_new_guids;
      source.arrived_at = absent.arrived_at;
      changes_.sources[source.path] = Cat("it moved here from ", absent.path);
    }
  }

  std::optional<Meta> ReadMeta(SourceRecord& source, const SourceKind& kind, bool has_meta) {
    if (!has_meta) return ReadInheritedMeta(source, kind);
    const std::string path = MetaPath(source.path);
    const absl::StatusOr<std::string> bytes = ReadDocumentFile(project_.Absolute(path));
    source.meta_hash = HashBytes(bytes.value_or(""));
    if (bytes.ok() && !IsLfsPointer(*bytes))
      return ParseMeta(*bytes, path, project_.kinds(), source.meta_diagnostics, &kind);
    source.meta_diagnostics.push_back(
        ToDiagnostic(bytes.ok() ? LfsPointerError("the meta") : bytes.status(), path));
    return std::nullopt;
  }

  std::optional<Meta> ReadInheritedMeta(SourceRecord& source, const SourceKind& kind) {
    Diagnostics ignored;
    const auto parse = [&](const std::string& text) {
      return ParseMeta(text, source.path, project_.kinds(), ignored, &kind);
    };
    if (!source.meta_from.empty()) {
      if (auto meta = parse(ReadDocumentFile(project_.Absolute(source.meta_from)).value_or("")))
        return meta;
      source.meta_from.clear();
    }
    if (source.meta_settings.empty()) return std::nullopt;
    return parse(WriteMeta(source.identity, "", std::exchange(source.meta_settings, "")));
  }

  void Claim(const std::string& path, const std::set<Guid>& guids) {
    for (const GuidConflict& conflict : sources_.ConflictsOf(path))
      claimants_.insert(conflict.source);
    changes_.guids.merge(sources_.SetGuids(path, guids));
    claimants_.insert(path);
  }

  void Name(const std::string& key) {
    const std::vector<SourceRecord> before = sources_.InFamily(key);
    std::vector<SourceRecord> family = before;
    AssignNames(project_, family);
    for (size_t i = 0; i < family.size(); ++i) {
      SourceRecord& source = family[i];
      if (source == before[i]) continue;
      if (source.identity.suffix != source.meta_suffix && !source.identity.guid.empty() &&
          !HasErrors(source.meta_diagnostics))
        source.meta_unwritten = true;
      sources_.PutName(source);
      if (HasErrors(source.name_diagnostics) != HasErrors(before[i].name_diagnostics))
        changes_.arrived_or_left.insert(source.path);
      if (source.name == before[i].name) continue;
      changes_.sources.emplace(source.path, "another source took or gave up its name");
      changes_.names.insert({source.name.str(), before[i].name.str()});
    }
    changes_.names.erase("");
  }

  IdentityPass& pass_;
  const Project& project_;
  FileTable files_;
  SourceTable& sources_;
  IdentityChanges& changes_;
  const bool tree_alone_;
  std::set<std::string> families_;
  std::set<std::string> claimants_;
};

}  // namespace

IdentityChanges AssignIdentity(const Project& project, Catalog& catalog,
                               const IdentityOptions& options) {
  IdentityPass pass{project, catalog, options};
  Identifier(pass).Run();
  return std::move(pass.changes);
}

}  // namespace content
