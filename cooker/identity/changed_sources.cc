#include "cooker/identity/changed_sources.h"

#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

std::string SourceChange(const std::optional<SourceRecord>& source,
                         const std::optional<ScannedFile>& file) {
  const bool is_there = file && file->kind == FileKind::kRegular;
  if (!source || !source->present()) return is_there ? "it was added" : "";
  if (!is_there) return "it was removed";
  return file->hash == source->hash ? "" : "its content changed";
}

std::string MetaChange(const std::optional<SourceRecord>& source,
                       const std::optional<ScannedFile>& meta) {
  if (!source || !source->present()) {
    const bool was_there = source && source->state == SourceState::kOnlyMeta;
    return was_there == meta.has_value() ? "" : "its meta came or went";
  }
  if (!meta) return source->meta_hash.empty() ? "" : "its meta was removed";
  return !meta->hash.empty() && meta->hash == source->meta_hash ? "" : "its meta changed";
}

std::string Treatment(const Project& project, const std::string& path) {
  const std::optional<SourceKind> kind = project.Classify(path);
  if (!kind) return "";
  std::string treatment =
      Serialize(kind->kind->name, kind->settings, kind->folder, kind->stem, kind->extension);
  if (!HasManyOutputs(kind->settings)) return treatment;
  // Any glob may match one of its outputs.
  for (const Rule& rule : project.config().rules)
    treatment += Serialize(rule.match, rule.importer, rule.settings);
  return treatment + Serialize(project.config().exclude);
}

}  // namespace

void NoteSourceChange(const Project& project, Database& database, const std::string& path) {
  const std::optional<std::string> owner = project.SourceOf(path);
  if (!owner) return;
  SourceTable sources(database);
  const std::optional<SourceRecord> source = sources.Find(*owner);
  const std::optional<ScannedFile> file = FileTable(database).Find(path);
  const std::string reason = *owner == path ? SourceChange(source, file) : MetaChange(source, file);
  if (!reason.empty()) sources.MarkChanged(*owner, reason);
}

void NoteAnotherChance(Database& database, const std::set<std::string>& touched) {
  if (touched.empty()) return;
  SourceTable sources(database);
  for (const std::string& path : sources.WithMetaTrouble()) {
    if (touched.contains(path) || touched.contains(MetaPath(path)))
      sources.MarkChanged(path, "its meta could not be written before");
  }
}

void NoteIgnoredFiles(const Project& project, Database& database) {
  FileTable files(database);
  for (const std::string& path : files.RegularFiles())
    files.SetIgnored(path, !project.SourceOf(path));
}

void NoteConfigChange(const Project& before, const Project& after, Database& database) {
  // The source folders also bound what importers may read.
  const bool other_folders =
      Serialize(before.config().sources) != Serialize(after.config().sources);
  SourceTable sources(database);
  for (const std::string& file : FileTable(database).RegularFiles()) {
    const std::string path = file.ends_with(kMetaExtension) ? WithoutExtension(file) : file;
    const std::string treatment = Treatment(before, path);
    if (treatment != Treatment(after, path) || (other_folders && !treatment.empty()))
      sources.MarkChanged(path, Cat(kConfigFileName, " changed"));
  }
  NoteIgnoredFiles(after, database);
}

}  // namespace content
