#include "cooker/identity/assign_identity.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/adoption.h"
#include "cooker/identity/assign_names.h"
#include "cooker/identity/authored_guid.h"
#include "cooker/identity/duplicates.h"
#include "cooker/identity/meta.h"
#include "index/file_table.h"
#include "index/source_table.h"

namespace content {
namespace {

// What the links of other sources read of a record, beside its importer, names, GUIDs and errors.
auto SeenByOthers(const Project& project, const SourceRecord& source) {
  return std::pair(source.own_guid,
                   project.kinds().settings().WithTrait(Setting::kSeenByOthers, source.settings));
}

class IdentityPass {
 public:
  IdentityPass(const Project& project, Catalog& catalog)
      : project_(project),
        catalog_(catalog),
        files_(catalog.database()),
        sources_(catalog.database()) {}

  IdentityChanges Run(bool may_write) {
    // Departures and sources with metas come first, so that adoption knows which GUIDs are free.
    std::vector<SourceRecord> arrivals;
    for (const std::string& path : sources_.Changed()) Revisit(path, arrivals);
    AdoptArrivals(arrivals);
    ResolveDuplicates(project_, catalog_, claimants_, may_write, changes_);
    for (const std::string& family : families_) Name(family);
    return std::move(changes_);
  }

 private:
  bool IsRegular(const std::optional<ScannedFile>& file) const {
    return file && file->kind == FileKind::kRegular;
  }

  void Revisit(const std::string& path, std::vector<SourceRecord>& arrivals) {
    std::optional<SourceRecord> source = sources_.Find(path);
    if (!source) return;
    const std::optional<SourceKind> kind = project_.Classify(path);
    const std::optional<ScannedFile> file = files_.Find(path);
    const bool has_meta = files_.Find(MetaPath(path)).has_value();
    const bool was_present = source->present();
    const std::string reason = std::exchange(source->changed, "");
    source->file_name = FoldCase(BaseName(path));
    if (was_present) families_.insert(source->family);
    if (!kind || !IsRegular(file)) {
      if (was_present) Note(path, reason, true);
      Retire(*source, kind && has_meta && !file);
      return;
    }
    Note(path, reason, !was_present);
    if (was_present && source->importer != kind->kind->name) changes_.redefined.insert(path);
    source->importer = kind->kind->name;
    source->hash = file->hash;
    source->family = FamilyOf(project_.kinds(), kind->plain_name());
    families_.insert(source->family);
    if (has_meta) GiveUpAdoptedMeta(*source);
    if (!has_meta && source->meta_from.empty() && (!was_present || source->identity.guid.empty())) {
      arrivals.push_back(*std::move(source));
    } else {
      Load(*source, has_meta);
    }
  }

  void Note(const std::string& path, const std::string& reason, bool came_or_went) {
    changes_.sources.emplace(path, reason);
    if (came_or_went) changes_.arrived_or_left.insert(path);
  }

  // A meta that was never moved in is again one without a source.
  void GiveUpAdoptedMeta(SourceRecord& source) {
    const std::string owner = WithoutExtension(std::exchange(source.meta_from, ""));
    if (!project_.Classify(owner) || sources_.Find(owner) || !files_.Find(MetaPath(owner))) return;
    sources_.Put({.path = owner,
                  .state = SourceState::kOnlyMeta,
                  .importer = source.importer,
                  .hash = source.hash,
                  .identity = source.identity,
                  .file_name = FoldCase(BaseName(owner))});
  }

  void Retire(SourceRecord& source, bool leaves_meta) {
    if (source.present()) source.absent_since = FileClockNow();
    if (!source.name.empty()) changes_.names.insert(source.name.str());
    GiveUpAdoptedMeta(source);
    Claim(source.path, {});
    if (source.own_guid) source.identity = {};
    if (!leaves_meta && source.identity.guid.empty()) {
      sources_.Erase(source.path);
      return;
    }
    sources_.Put({.path = source.path,
                  .state = leaves_meta ? SourceState::kOnlyMeta : SourceState::kDeparted,
                  .importer = source.importer,
                  .hash = source.hash,
                  .identity = source.identity,
                  .seen_parts = source.seen_parts,
                  .seen_nodes = source.seen_nodes,
                  .file_name = source.file_name,
                  .absent_since = source.absent_since});
  }

  void AdoptArrivals(std::vector<SourceRecord>& arrivals) {
    const std::vector<std::string> origins = Adopt(project_, sources_, arrivals);
    for (size_t i = 0; i < arrivals.size(); ++i) {
      if (!origins[i].empty() && origins[i] != arrivals[i].path)
        changes_.sources[arrivals[i].path] = Cat("it moved here from ", origins[i]);
      Load(arrivals[i], false);
    }
  }

  // Reads the meta of a present source. With none, the identity that it has stays.
  void Load(SourceRecord& source, bool has_meta) {
    const SourceKind kind = project_.Classify(source.path).value_or(SourceKind{});
    const bool was_unreadable = HasErrors(source.meta_diagnostics);
    const auto seen =
        source.present() ? std::optional(SeenByOthers(project_, source)) : std::nullopt;
    if (std::exchange(source.own_guid, false)) source.identity = {};
    source.state = SourceState::kPresent;
    source.meta_hash = {};
    source.meta_suffix.clear();
    source.meta_error.clear();
    source.meta_diagnostics.clear();
    source.meta_unwritten = !source.identity.guid.empty();
    source.settings = kind.settings;
    if (const std::optional<Meta> meta = ReadMeta(source, has_meta)) {
      if (meta->identity.guid != source.identity.guid && !source.meta_unwritten)
        RecallParts(source, meta->identity.guid);
      // A meta that only gives settings takes the GUIDs that are known.
      const bool gives_guids = !meta->identity.guid.empty() || !meta->identity.parts.empty();
      if (gives_guids) Replace(source, meta->identity);
      source.meta_suffix = meta->identity.suffix;
      source.meta_unwritten = !has_meta || (!gives_guids && source.meta_unwritten);
      Override(source.settings, meta->settings);
    }
    const bool unreadable = HasErrors(source.meta_diagnostics);
    if (kind.kind->method == Kind::Method::kEvaluate) IdentifyDocument(*kind.kind, source);
    if (unreadable) source.meta_unwritten = false;
    if (unreadable != was_unreadable) changes_.arrived_or_left.insert(source.path);
    if (seen && *seen != SeenByOthers(project_, source)) changes_.redefined.insert(source.path);
    sources_.Put(source);
    Claim(source.path, AssetGuids(source.identity));
  }

  // Others read a document before it is linked, so it gets its GUID here. One in the file comes
  // first.
  void IdentifyDocument(const Kind& kind, SourceRecord& source) {
    const std::optional<Guid> written =
        kind.may_hold_guid ? ReadAuthoredGuid(project_.Absolute(source.path)) : Guid{};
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

  // What was seen under another GUID says nothing of this meta's parts.
  void Replace(SourceRecord& source, const Identity& identity) {
    if (!source.identity.guid.empty() && identity.guid != source.identity.guid) {
      source.seen_parts = source.seen_nodes = {};
      RecallParts(source, identity.guid);
    }
    source.identity = identity;
  }

  // After a move with the meta, what was seen at the old path still helps to match parts.
  void RecallParts(SourceRecord& source, Guid guid) {
    for (const SourceRecord& absent : sources_.AbsentWithHash(source.hash)) {
      if (absent.identity.guid != guid || absent.path == source.path) continue;
      source.seen_parts = absent.seen_parts;
      source.seen_nodes = absent.seen_nodes;
      changes_.sources[source.path] = Cat("it moved here from ", absent.path);
    }
  }

  std::optional<Meta> ReadMeta(SourceRecord& source, bool has_meta) {
    const std::string path = has_meta ? MetaPath(source.path) : source.meta_from;
    if (path.empty()) return std::nullopt;
    const absl::StatusOr<std::string> bytes = ReadDocumentFile(project_.Absolute(path));
    if (!has_meta) {
      Diagnostics ignored;
      std::optional<Meta> meta = ParseMeta(bytes.value_or(""), path, project_.kinds(), ignored);
      if (!meta) source.meta_from.clear();
      return meta;
    }
    source.meta_hash = HashBytes(bytes.value_or(""));
    if (bytes.ok()) return ParseMeta(*bytes, path, project_.kinds(), source.meta_diagnostics);
    source.meta_diagnostics.push_back(ToDiagnostic(bytes.status(), path));
    return std::nullopt;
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
      sources_.Put(source);
      if (HasErrors(source.name_diagnostics) != HasErrors(before[i].name_diagnostics))
        changes_.arrived_or_left.insert(source.path);
      if (source.name == before[i].name) continue;
      changes_.sources.emplace(source.path, "another source took or gave up its name");
      changes_.names.insert({source.name.str(), before[i].name.str()});
    }
    changes_.names.erase("");
  }

  const Project& project_;
  Catalog& catalog_;
  FileTable files_;
  SourceTable sources_;
  IdentityChanges changes_;
  std::set<std::string> families_;
  std::set<std::string> claimants_;
};

}  // namespace

IdentityChanges AssignIdentity(const Project& project, Catalog& catalog, bool may_write) {
  return IdentityPass(project, catalog).Run(may_write);
}

}  // namespace content
