#include "cooker/housekeeping.h"

#include <future>

#include "base/file_system.h"
#include "base/status.h"
#include "cooker/importers/registry.h"
#include "cooker/link/catalog_lookup.h"
#include "cooker/project/meta_writer.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {
namespace {

// An upper bound on how much the unused results have grown to.
constexpr char kUnusedBytes[] = "unused store bytes";

}  // namespace

std::vector<std::string> WriteOwedMetas(const Project& project, Catalog& catalog, Owed which,
                                        const std::function<void()>& meanwhile) {
  constexpr size_t kBatch = 8192;
  constexpr size_t kWorthAThread = 64;
  bool called = false;
  SourceTable sources(catalog.database());
  const std::vector<std::string> owed = sources.Owed(which != Owed::kUntried);
  std::vector<std::string> changed;
  for (size_t next = 0; next < owed.size();) {
    std::vector<SourceRecord> batch;
    for (; next < owed.size() && batch.size() < kBatch; ++next) {
      std::optional<SourceRecord> source = sources.Find(owed[next]);
      if (source && source->unsettled.empty() &&
          (which != Owed::kAdopted || !source->meta_from.empty()))
        batch.push_back(*std::move(source));
    }
    if (!catalog.status().ok()) break;
    called = next == owed.size() && batch.size() >= kWorthAThread;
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

std::vector<std::string> FindUnmanagedSources(Catalog& catalog) {
  const SourceTable sources(catalog.database());
  std::vector<std::string> paths = sources.Present();
  std::erase_if(paths, [&](const std::string& path) {
    const std::optional<SourceRecord> source = sources.Find(path);
    // A document that cannot be read may hold its GUID for all we know.
    const Importer* importer = source ? ImporterNamed(source->importer) : nullptr;
    const bool is_untold =
        importer != nullptr && DocumentKindOf(*importer) && source->identity.guid.empty();
    return !source || source->own_guid || is_untold || !source->meta_hash.empty() ||
           !source->meta_from.empty();
  });
  return paths;
}

absl::StatusOr<uint64_t> CollectStore(Catalog& catalog, ResultStore& store, uint64_t keep,
                                      bool dry_run) {
  std::set<Hash128> used;
  for (const Profile& profile : catalog.Profiles()) {
    for (const auto& results : LinkTable(catalog.database(), profile.id).AllResults())
      used.insert(results.begin(), results.end());
  }
  RETURN_IF_ERROR(catalog.status());
  ASSIGN_OR_RETURN(const ResultStore::Collected collected, store.Collect(used, keep, dry_run));
  if (!dry_run) catalog.SetProperty(kUnusedBytes, Serialize(collected.unused));
  return collected.freed;
}

absl::Status KeepStoreWithinCap(const Project& project, Catalog& catalog, ResultStore& store) {
  const uint64_t cap = project.config().cache_mb << 20;
  const uint64_t unused =
      Deserialize<uint64_t>(catalog.Property(kUnusedBytes)).value_or(0) + store.TakeGrowth();
  catalog.SetProperty(kUnusedBytes, Serialize(unused));
  // Going well below the cap keeps the walk through the store rare.
  return unused > cap ? CollectStore(catalog, store, cap - cap / 8, false).status()
                      : absl::OkStatus();
}

}  // namespace content
