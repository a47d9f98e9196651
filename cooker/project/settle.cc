#include "cooker/project/settle.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/project/adoption.h"
#include "cooker/project/authored_guid.h"
#include "cooker/project/duplicates.h"
#include "cooker/project/meta.h"
#include "cooker/project/names.h"
#include "cooker/project/part_guids.h"
#include "index/file_table.h"
#include "index/source_table.h"

namespace content {
namespace {

// What the links of other sources read of a record, beside its importer, names, GUIDs and errors.
auto SeenByOthers(const SourceRecord& source) {
  return std::pair(source.own_guid, Settings::Unpack(source.settings).usage);
}

class Settler {
 public:
  Settler(const Project& project, Catalog& catalog)
      : project_(project),
        catalog_(catalog),
        files_(catalog.database()),
        sources_(catalog.database()) {}

  ChangeSet Run(bool may_write) {
    // Departures and sources with metas come first, so that adoption knows which GUIDs are free.
    std::vector<SourceRecord> arrivals;
    for (const std::string& path : sources_.Unsettled()) Revisit(path, arrivals);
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
    const std::string reason = std::exchange(source->unsettled, "");
    source->file_name = FoldCase(BaseName(path));
    if (was_present) families_.insert(source->family);
    if (!kind || !IsRegular(file)) {
      if (was_present) Note(path, reason, true);
      Retire(*source, kind && has_meta && !file);
      return;
    }
    Note(path, reason, !was_present);
    if (was_present && source->importer != kind->importer->name) changes_.redefined.insert(path);
    source->importer = kind->importer->name;
    source->hash = file->hash;
    source->family = FamilyOf(PlainName(*kind));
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
    const auto seen = source.present() ? std::optional(SeenByOthers(source)) : std::nullopt;
    if (std::exchange(source.own_guid, false)) source.identity = {};
    source.state = SourceState::kPresent;
    source.meta_hash = {};
    source.meta_suffix.clear();
    source.meta_error.clear();
    source.meta_diagnostics.clear();
    source.meta_owed = !source.identity.guid.empty();
    Settings settings = kind.settings;
    if (const std::optional<Meta> meta = ReadMeta(source, has_meta)) {
      if (meta->identity.guid != source.identity.guid && !source.meta_owed)
        RecallParts(source, meta->identity.guid);
      // A meta that only gives settings takes the GUIDs that are known.
      const bool gives_guids = !meta->identity.guid.empty() || !meta->identity.parts.empty();
      if (gives_guids) Replace(source, meta->identity);
      source.meta_suffix = meta->identity.suffix;
      source.meta_owed = !has_meta || (!gives_guids && source.meta_owed);
      settings.Override(meta->settings);
    }
    source.settings = settings.Pack();
    const bool unreadable = HasErrors(source.meta_diagnostics);
    IdentifyDocument(kind.importer->makes, source);
    if (unreadable) source.meta_owed = false;
    if (unreadable != was_unreadable) changes_.arrived_or_left.insert(source.path);
    if (seen && *seen != SeenByOthers(source)) changes_.redefined.insert(source.path);
    sources_.Put(source);
    Claim(source.path, AssetGuids(source.identity));
  }

  // Others read a document before it is linked, so it gets its GUID here. One in the file comes
  // first.
  void IdentifyDocument(Importer::Makes makes, SourceRecord& source) {
    using Makes = Importer::Makes;
    if (makes == Makes::kModel || makes == Makes::kTexture || makes == Makes::kRaw) return;
    const std::optional<Guid> written =
        makes == Makes::kData ? Guid{} : ReadAuthoredGuid(project_.Absolute(source.path));
    if (!written) return;
    if (!written->empty()) {
      source.own_guid = true;
      source.identity = {*written, source.identity.suffix};
      source.meta_owed = !source.meta_from.empty();
    } else if (source.identity.guid.empty()) {
      source.identity.guid = GuidMaker(source, sources_)("");
      source.meta_owed = true;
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
    const absl::StatusOr<std::string> bytes = ReadFile(project_.Absolute(path));
    if (!has_meta) {
      Diagnostics ignored;
      std::optional<Meta> meta = ParseMeta(bytes.value_or(""), path, ignored);
      if (!meta) source.meta_from.clear();
      return meta;
    }
    source.meta_hash = HashBytes(bytes.value_or(""));
    if (bytes.ok()) return ParseMeta(*bytes, path, source.meta_diagnostics);
    source.meta_diagnostics.push_back(ToDiagnostic(bytes.status(), path));
    return std::nullopt;
  }

  void Claim(const std::string& path, const std::set<Guid>& guids) {
    for (const Rival& rival : sources_.RivalsOf(path)) claimants_.insert(rival.source);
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
        source.meta_owed = true;
      sources_.Put(source);
      if (HasErrors(source.name_diagnostics) != HasErrors(before[i].name_diagnostics))
        changes_.arrived_or_left.insert(source.path);
      if (source.name == before[i].name) continue;
      changes_.sources.emplace(source.path, "another source took or gave up its name");
      changes_.names.insert({source.name.str(), before[i].name.str()});
    }
  }

  const Project& project_;
  Catalog& catalog_;
  FileTable files_;
  SourceTable sources_;
  ChangeSet changes_;
  std::set<std::string> families_;
  std::set<std::string> claimants_;
};

}  // namespace

ChangeSet SettleSources(const Project& project, Catalog& catalog, bool may_write) {
  return Settler(project, catalog).Run(may_write);
}

}  // namespace content
