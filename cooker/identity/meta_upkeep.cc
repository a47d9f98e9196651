#include "cooker/identity/meta_upkeep.h"

#include <future>

#include "base/file_system.h"
#include "cooker/identity/meta_writer.h"
#include "index/source_table.h"

namespace content {

std::vector<std::string> WriteUnwrittenMetas(const Project& project, Catalog& catalog,
                                             Unwritten which,
                                             const std::function<void()>& meanwhile) {
  constexpr size_t kBatch = 8192;
  constexpr size_t kWorthAThread = 64;
  bool called = false;
  SourceTable sources(catalog.database());
  const std::vector<std::string> unwritten =
      sources.WithUnwrittenMeta(which != Unwritten::kUntried);
  std::vector<std::string> changed;
  for (size_t next = 0; next < unwritten.size();) {
    std::vector<SourceRecord> batch;
    for (; next < unwritten.size() && batch.size() < kBatch; ++next) {
      std::optional<SourceRecord> source = sources.Find(unwritten[next]);
      if (source && source->changed.empty() &&
          (which != Unwritten::kAdopted || !source->meta_from.empty()))
        batch.push_back(*std::move(source));
    }
    if (!catalog.status().ok()) break;
    called = next == unwritten.size() && batch.size() >= kWorthAThread;
    auto written = std::async(called ? std::launch::async : std::launch::deferred,
                              [&] { return WriteMetas(project, batch); });
    if (called) meanwhile();
    for (std::string& path : written.get()) changed.push_back(std::move(path));
    for (const SourceRecord& source : batch) sources.Put(source);
  }
  if (!called) meanwhile();
  return changed;
}

std::vector<std::string> FindOrphanMetas(const Project& project, Catalog& catalog) {
  std::vector<std::string> metas;
  for (const std::string& source : SourceTable(catalog.database()).OrphanMetas()) {
    const absl::StatusOr<FileStat> stat = Stat(project.Absolute(source));
    if (stat.ok() && !stat->exists() &&
        Stat(project.Absolute(MetaPath(source))).value_or(FileStat{}).kind == FileKind::kRegular)
      metas.push_back(MetaPath(source));
  }
  return metas;
}

std::vector<std::string> FindUnmanagedSources(const Project& project, Catalog& catalog) {
  const SourceTable sources(catalog.database());
  std::vector<std::string> paths = sources.Present();
  std::erase_if(paths, [&](const std::string& path) {
    const std::optional<SourceRecord> source = sources.Find(path);
    // A document that cannot be read may hold its GUID for all we know.
    const Kind* kind = source ? project.kinds().Named(source->importer) : nullptr;
    const bool is_untold = kind != nullptr && kind->may_hold_guid && source->identity.guid.empty();
    return !source || source->own_guid || is_untold || !source->meta_hash.empty() ||
           !source->meta_from.empty();
  });
  return paths;
}

}  // namespace content
