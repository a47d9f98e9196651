#include "cooker/queries/content_stats.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/project/glob.h"
#include "format/descriptor.h"
#include "format/unknown_types.h"

namespace content {
namespace {

struct SizedAsset {
  AssetInfo info;
  std::map<RowId, uint64_t> payloads;
  std::vector<AssetHandle> needs;

  // With those of its payloads that are not in `counted`, which they then are.
  uint64_t NewBytes(std::set<RowId>& counted) const {
    uint64_t bytes = info.size;
    for (const auto& [row, size] : payloads) bytes += counted.insert(row).second ? size : 0;
    return bytes;
  }
};

absl::StatusOr<std::vector<SizedAsset>> SizeAssets(const Container& content) {
  ASSIGN_OR_RETURN(Listing all, content.ListAll());
  std::vector<SizedAsset> assets;
  for (AssetInfo& info : all.assets) {
    SizedAsset& asset = assets.emplace_back(SizedAsset{std::move(info)});
    ASSIGN_OR_RETURN(const Bytes descriptor, content.ReadDescriptor(asset.info.key));
    ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
    ASSIGN_OR_RETURN(asset.needs, DependenciesOf(asset.info.path, descriptor.view()));
    for (const RowId& id : references.rows) {
      ASSIGN_OR_RETURN(const ResourceRow row, content.ReadRow(id));
      asset.payloads[id] = row.size;
    }
  }
  return assets;
}

// The path of the main asset that it is, or is a part of.
std::string MainPathOf(const AssetInfo& asset) {
  const std::string& path = asset.path.str();
  const std::string folder = DirName(path);
  if (Extension(folder) != ".parts")
    return asset.type == AssetType::kModelNodes ? WithoutExtension(path) : path;
  const std::string owner = WithoutExtension(folder);
  return owner.ends_with(".scene") || owner.ends_with(".mat") || owner.ends_with(".sprites")
             ? owner
             : owner + ".model";
}

// X.tex for X.linear.tex.
std::string WithoutUsage(const std::string& path) {
  const std::string usage = Extension(WithoutExtension(path));
  const bool is_variant =
      path.ends_with(".tex") && (usage == ".color" || usage == ".normal" || usage == ".linear");
  return is_variant ? WithoutExtension(WithoutExtension(path)) + ".tex" : path;
}

std::vector<std::string> FindUnreached(const std::vector<SizedAsset>& assets) {
  std::map<AssetKey, const SizedAsset*> unreached;
  std::vector<AssetKey> open;
  for (const SizedAsset& asset : assets) {
    unreached[asset.info.key] = &asset;
    if (asset.info.type == AssetType::kScene) open.push_back(asset.info.key);
  }
  std::set<std::string> reached;
  while (!open.empty()) {
    const auto next = unreached.extract(open.back());
    open.pop_back();
    if (!next) continue;
    reached.insert({MainPathOf(next.mapped()->info), WithoutUsage(next.mapped()->info.path.str())});
    for (const AssetHandle& handle : next.mapped()->needs) open.push_back(handle.key);
  }
  std::vector<std::string> paths;
  for (const SizedAsset& asset : assets) {
    const std::string& path = asset.info.path.str();
    if (MainPathOf(asset.info) == path && !reached.contains(path)) paths.push_back(path);
  }
  return paths;
}

std::vector<Tallied> LargestFirst(const std::map<std::string, Tallied>& tallies,
                                  size_t most = SIZE_MAX) {
  std::vector<Tallied> list;
  list.reserve(tallies.size());
  for (const auto& [name, tally] : tallies) list.push_back({name, tally.assets, tally.amount});
  std::stable_sort(list.begin(), list.end(),
                   [](const Tallied& a, const Tallied& b) { return a.amount > b.amount; });
  list.resize(std::min(list.size(), most));
  return list;
}

std::string OverBudget(uint64_t bytes, double megabytes) {
  return absl::StrFormat(" %.3f MB, and the budget is %g MB",
                         static_cast<double>(bytes) / (1 << 20), megabytes);
}

void CheckBudget(const Project& project, const Budget& budget,
                 const std::vector<SizedAsset>& assets, Diagnostics& diagnostics) {
  std::set<RowId> counted;
  uint64_t total = 0;
  std::map<std::string, std::pair<uint64_t, std::set<RowId>>> sources;
  for (const SizedAsset& asset : assets) {
    const std::string& source = asset.info.source;
    const std::optional<size_t> folder = project.FolderOf(source);
    if (!folder ||
        (!budget.match.empty() &&
         !MatchesGlobs(budget.match,
                       source.substr(project.config().sources[*folder].path.size() + 1))))
      continue;
    total += asset.NewBytes(counted);
    sources[source].first += asset.NewBytes(sources[source].second);
  }
  const auto is_over = [](uint64_t bytes, double megabytes) {
    return megabytes > 0 && static_cast<double>(bytes) > megabytes * (1 << 20);
  };
  if (is_over(total, budget.total_mb))
    diagnostics.push_back({Severity::kError, "over-budget", kConfigFileName,
                           Cat(budget.match.empty() ? "everything" : Join(budget.match, ", "),
                               " cooks to", OverBudget(total, budget.total_mb))});
  for (const auto& [source, size] : sources) {
    if (is_over(size.first, budget.each_mb))
      diagnostics.push_back({Severity::kError, "over-budget", source,
                             "it cooks to" + OverBudget(size.first, budget.each_mb)});
  }
}

}  // namespace

std::vector<Tallied> SlowestImports(Database& database, ProfileId profile) {
  std::vector<Tallied> imports;
  for (const LinkRecord& link : LinkTable(database, profile).Slowest(kMostListed))
    imports.push_back({link.source, 1, link.microseconds});
  return imports;
}

absl::StatusOr<ContentStats> MeasureContent(const Container& content) {
  ASSIGN_OR_RETURN(const std::vector<SizedAsset> assets, SizeAssets(content));
  ContentStats stats{.unreached = FindUnreached(assets)};
  std::map<std::string, Tallied> types;
  std::map<std::string, Tallied> folders;
  std::map<std::string, Tallied> each;
  std::set<RowId> counted;
  for (const SizedAsset& asset : assets) {
    const uint64_t bytes = asset.NewBytes(counted);
    for (Tallied* tally : {&stats.total, &types[TypeLabel(asset.info.type)],
                           &folders[DirName(MainPathOf(asset.info))]}) {
      ++tally->assets;
      tally->amount += bytes;
    }
    std::set<RowId> own;
    const Tallied& whole = each[asset.info.path.str()] = {"", 1, asset.NewBytes(own)};
    stats.saved_by_sharing += whole.amount - bytes;
  }
  stats.types = LargestFirst(types);
  stats.folders = LargestFirst(folders);
  stats.largest = LargestFirst(each, kMostListed);
  return stats;
}

absl::StatusOr<Diagnostics> CheckBudgets(const Project& project, const std::string& profile,
                                         const Container& content) {
  std::vector<Budget> budgets = project.config().budgets;
  std::erase_if(budgets, [&](const Budget& budget) {
    return !budget.profiles.empty() &&
           std::count(budget.profiles.begin(), budget.profiles.end(), profile) == 0;
  });
  Diagnostics diagnostics;
  if (budgets.empty()) return diagnostics;
  ASSIGN_OR_RETURN(const std::vector<SizedAsset> assets, SizeAssets(content));
  for (const Budget& budget : budgets) CheckBudget(project, budget, assets, diagnostics);
  return diagnostics;
}

}  // namespace content
