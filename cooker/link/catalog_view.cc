#include "cooker/link/catalog_view.h"

#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/base_assets.h"
#include "cooker/project/commands.h"

namespace content {
namespace {

std::optional<SourceSummary> Checked(const KindTable& kinds, std::optional<SourceSummary> source,
                                     Database& database) {
  return source && CheckStoredSettings(kinds, source->settings, database) ? std::move(source)
                                                                          : std::nullopt;
}

}  // namespace

bool CheckStoredSettings(const KindTable& kinds, const SettingValues& settings,
                         Database& database) {
  const absl::Status status = kinds.settings().Check(settings);
  if (!status.ok()) database.FailAsDamaged(std::string(status.message()));
  return status.ok();
}

auto CatalogView::Read(const auto& query) const {
  std::invoke_result_t<decltype(query), Database&> found{};
  parts_.read([&](Database& database) { found = query(database); }).IgnoreError();
  return found;
}

std::optional<SourceKind> CatalogView::Classify(const std::string& path) const {
  return parts_.project->Classify(path);
}

SettingValues CatalogView::InProfile(const std::string& profile, const SettingValues& own) const {
  return parts_.project->config().profiles.at(profile).Apply(kinds().settings(), own);
}

FoundCommand CatalogView::FindCommand(const std::vector<std::string>& command) const {
  return content::FindCommand(*parts_.project, command);
}

FoundCommand CatalogView::FindTool(const std::string& tool) const {
  return content::FindTool(*parts_.project, tool);
}

OutputKind CatalogView::ClassifyOutput(const std::string& source, const std::string& name) const {
  return parts_.project->ClassifyOutput(source, name);
}

std::optional<std::string> CatalogView::ReadBlob(const Hash128& blob) const {
  return parts_.store == nullptr ? std::nullopt : parts_.store->ReadBlob(blob);
}

std::optional<SourceSummary> CatalogView::FindSource(const std::string& path) const {
  return Read([&](Database& db) { return Checked(kinds(), SourceTable(db).Summary(path), db); });
}

std::optional<SourceSummary> CatalogView::SourceNamed(const std::string& name) const {
  const std::string family = FamilyOf(kinds(), name);
  return Read(
      [&](Database& db) { return Checked(kinds(), SourceTable(db).Named(family, name), db); });
}

std::vector<std::string> CatalogView::SourcesWithFileName(const std::string& folded) const {
  return Read(
      [&](Database& db) { return SourceTable(db).WithFileName(folded, SourceState::kPresent); });
}

std::vector<std::string> CatalogView::SourcesBelow(const std::string& folder) const {
  return Read([&](Database& db) { return SourceTable(db).InFamiliesBelow(FoldCase(folder)); });
}

std::vector<std::string> CatalogView::HoldersOf(Guid guid) const {
  return Read([&](Database& db) { return SourceTable(db).HoldersOf(guid); });
}

LinkSummary CatalogView::LastLinkOf(const std::string& source) const {
  return Read([&](Database& db) { return LinkTable(db, parts_.profile).Summary(source); });
}

bool CatalogView::HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const {
  return Read([&](Database& db) {
    return LinkTable(db, parts_.profile).HasUserThatDoesNotFail(image, usage);
  });
}

const AssetInfo* CatalogView::InBase(const AssetKey& key,
                                     const std::optional<AssetRecord>& own) const {
  return parts_.base == nullptr || (own && !own->orphan) ? nullptr : parts_.base->AssetOf(key);
}

std::optional<AssetRecord> CatalogView::FindAsset(const AssetKey& key) const {
  std::optional<AssetRecord> own = Read([&](Database& db) { return RootIn(db).Find(key); });
  const AssetInfo* below = InBase(key, own);
  if (below == nullptr) return own;
  AssetRecord asset{.key = key, .path = below->path, .type = below->type, .size = below->size};
  if (asset.type == AssetType::kMesh)
    asset.exports = Serialize(MaterialsInBase(*parts_.base, *below));
  return asset;
}

std::optional<AssetRecord> CatalogView::FindAsset(Guid guid) const {
  return Read([&](Database& db) { return RootIn(db).Find(guid); });
}

std::string CatalogView::DescriptorOf(const AssetKey& key) const {
  return Read([&](Database& db) {
    const std::optional<AssetRecord> asset = RootIn(db).Find(key);
    if (InBase(key, asset) != nullptr) return DescriptorInBase(*parts_.base, key);
    return asset ? RootIn(db).Descriptor(*asset).value_or("") : "";
  });
}

absl::StatusOr<std::string> CatalogView::ReadDocument(const std::string& path) const {
  return ReadDocumentFile(parts_.project->Absolute(path));
}

absl::StatusOr<std::string> CatalogView::Evaluate(const Kind& kind, std::string_view source,
                                                  const AskLink& answer) const {
  absl::StatusOr<std::string> result;
  const auto evaluate = [&](WorkerProcess& worker) {
    result = worker.Evaluate(kind, source, answer, parts_.project->config().limits);
    return result.status();
  };
  RETURN_IF_ERROR(
      parts_.workers.With(parts_.ticket, source.size(), WorkerPool::Length::kShort, evaluate));
  return result;
}

}  // namespace content
