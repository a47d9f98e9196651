#include "cooker/schedule/store_upkeep.h"

#include "base/status.h"
#include "index/link_table.h"

namespace content {
namespace {

// An upper bound on how much the unused results have grown to.
constexpr char kUnusedBytes[] = "unused store bytes";

}  // namespace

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
