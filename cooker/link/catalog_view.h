// A LinkView of a real project.

#ifndef CONTENT_COOKER_LINK_CATALOG_VIEW_H_
#define CONTENT_COOKER_LINK_CATALOG_VIEW_H_

#include <memory>

#include "container/listed_container.h"
#include "cooker/jobs/result_store.h"
#include "cooker/jobs/worker_pool.h"
#include "cooker/link/link_view.h"
#include "cooker/project/project.h"
#include "index/read_catalog.h"

namespace content {

// After a failure of the catalog it finds nothing. That failure sticks to the connection, where its
// owner sees it.
class CatalogView : public LinkView {
 public:
  struct Parts {
    std::shared_ptr<const Project> project;
    ReadCatalog read;
    ProfileId profile = 0;
    Generation generation = kNewest;
    WorkerPool& workers;
    const Ticket& ticket;
    std::shared_ptr<const ListedContainer> base;
    const ResultStore* store = nullptr;  // Only a link of a command's outputs needs it.
  };

  explicit CatalogView(Parts parts) : parts_(std::move(parts)) {}

  const KindTable& kinds() const override { return parts_.project->kinds(); }
  std::optional<SourceKind> Classify(const std::string& path) const override;
  SettingValues InProfile(const std::string& profile, const SettingValues& own) const override;
  FoundCommand FindCommand(const std::vector<std::string>& command) const override;
  FoundCommand FindTool(const std::string& tool) const override;
  OutputKind ClassifyOutput(const std::string& source, const std::string& name) const override;
  std::optional<std::string> ReadBlob(const Hash128& blob) const override;
  std::optional<SourceSummary> FindSource(const std::string& path) const override;
  std::optional<SourceSummary> SourceNamed(const std::string& name) const override;
  std::vector<std::string> SourcesWithFileName(const std::string& folded) const override;
  std::vector<std::string> SourcesBelow(const std::string& folder) const override;
  std::vector<std::string> HoldersOf(Guid guid) const override;
  LinkSummary LastLinkOf(const std::string& source) const override;
  bool HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const override;
  std::optional<AssetRecord> FindAsset(const AssetKey& key) const override;
  std::optional<AssetRecord> FindAsset(Guid guid) const override;
  std::string DescriptorOf(const AssetKey& key) const override;
  const Container* base() const override { return parts_.base.get(); }
  absl::StatusOr<std::string> ReadDocument(const std::string& path) const override;
  absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view source,
                                       const AskLink& answer) const override;

 private:
  auto Read(const auto& query) const;
  // The base's asset, if that is the one in use.
  const AssetInfo* InBase(const AssetKey& key, const std::optional<AssetRecord>& own) const;
  RootTable RootIn(Database& database) const {
    return {database, parts_.profile, parts_.generation};
  }

  const Parts parts_;
};

// Whether settings from the catalog fit their rows. If not, it has failed as damaged.
bool CheckStoredSettings(const KindTable& kinds, const SettingValues& settings, Database& database);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_CATALOG_VIEW_H_
