// Answers an authored file's questions from the catalog, and records what each answer depends on.

#ifndef CONTENT_COOKER_LINK_CATALOG_LOOKUP_H_
#define CONTENT_COOKER_LINK_CATALOG_LOOKUP_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/link/link_source.h"
#include "cooker/scene/lookup.h"

namespace content {

// For assets and nodes that follow from another, and so need no entry in the meta.
Guid DerivedGuid(Guid owner, std::string_view role);
Guid AddedNodeGuid(Guid model, size_t position);

// Nothing for an importer whose files are not read as documents.
std::optional<DocumentKind> DocumentKindOf(const Importer& importer);

// The keys of the assets that are loaded with this one.
std::vector<AssetKey> StrongNeeds(const RootTable& root, const AssetRecord& asset);

class CatalogLookup : public Lookup {
 public:
  // Mentions, inputs and stand-ins go to `output`.
  CatalogLookup(const LinkWorld& world, const SourceRecord& self, LinkOutput& output)
      : world_(world), self_(self), output_(output) {}

  Target Find(const std::string& reference) override;
  Target FindTexture(const std::string& reference, std::optional<TextureUsage> told,
                     float alpha_cutoff) override;
  std::optional<AuthoredFile> ReadAuthored(const std::string& reference,
                                           DocumentKind kind) override;
  std::vector<AssetHandle> MaterialsOf(const Target& mesh) override;
  Material ReadMaterial(const Target& material) override;
  Scene ReadModel(const Target& model) override;
  std::vector<std::string> WayBackFrom(const Target& target) override;
  AssetHandle StandIn(AssetType type) override;

  absl::StatusOr<AuthoredFile> Read(const SourceRecord& source);

  // Sources that would give other answers if they are pending.
  const std::set<std::string>& wanted() const { return wanted_; }
  const std::set<ImageUseRecord>& uses() const { return uses_; }

 private:
  enum class ChosenBy : uint8_t { kAuthor, kUsage };
  Target Search(const std::string& reference, ChosenBy chosen_by);
  bool IsKeptForFailingUsers(const AssetRecord& asset);
  // The source that should make it.
  std::optional<SourceRecord> OwnerOf(const std::string& reference);
  // The same, if it is that source's main asset.
  std::optional<SourceRecord> MainOwnerOf(const std::string& reference);
  std::string DescriptorOf(const AssetKey& key);

  const LinkWorld& world_;
  const SourceRecord& self_;
  LinkOutput& output_;
  std::map<std::string, Target> targets_;
  std::map<std::string, std::vector<AssetHandle>> materials_;
  std::set<AssetKey> no_way_back_;
  std::set<AssetType> stand_ins_;
  std::set<std::string> wanted_;
  std::set<ImageUseRecord> uses_;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_CATALOG_LOOKUP_H_
