#include "cooker/edits/replace.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/edits/model_files.h"
#include "cooker/edits/references.h"
#include "cooker/publish/find_by_name.h"
#include "cooker/queries/users.h"
#include "format/blob.h"
#include "format/descriptor.h"

namespace content {
namespace {

class Replacer {
 public:
  Replacer(const EditContext& context, AssetRecord old_asset, AssetRecord new_asset)
      : context_(context),
        root_(context.catalog.database(), context.profile, kNewest),
        old_(std::move(old_asset)),
        new_(std::move(new_asset)) {}

  absl::StatusOr<FileChanges> Plan() && {
    below_new_ = FilesUsedBy(context_.catalog.database(), context_.profile, new_.source);
    below_new_.insert(new_.source);
    for (const AssetRecord& need : root_.Closure(new_.key, false, false))
      below_new_.insert(need.source);
    std::set<std::string> signs = SignsOf(
        SourceTable(context_.catalog.database()).Find(old_.source).value_or(SourceRecord{}), true);
    signs.insert(old_.path.empty() ? old_.guid.ToString() : old_.path.str());
    for (const std::string& file : FilesWithReferences(context_))
      RETURN_IF_ERROR(RewriteFile(file, signs));
    if (!lacking_.empty())
      return absl::FailedPreconditionError(
          Cat(new_.path.str(), " has no part for ", SomeOf({lacking_.begin(), lacking_.end()}),
              ", so nothing was changed; replace such a part first"));
    if (old_.is_main) RETURN_IF_ERROR(RewriteModels());
    return std::move(changes_);
  }

 private:
  absl::Status RewriteFile(const std::string& file, const std::set<std::string>& signs) {
    const bool is_own =
        below_new_.contains(file.ends_with(kMetaExtension) ? WithoutExtension(file) : file);
    FileChanges unwanted;
    const absl::Status status = RenameReferences(
        context_, file, [&](const std::string& reference) { return Renamed(reference, is_own); },
        signs, is_own ? unwanted : changes_);
    if (unwanted.TextOf(file) != nullptr)
      changes_.Say({Severity::kNote, "not-replaced", file,
                    Cat("its references stay, since ", new_.path.str(), " is made from it")});
    if (!IsContentError(status)) return status;
    return absl::FailedPreconditionError(Cat(file, " may refer to it, but ",
                                             ToDiagnostic(status).message,
                                             ", so nothing was changed; mend it first"));
  }

  // They name an image by its file.
  absl::Status RewriteModels() {
    const auto place = [&](const std::string& path) {
      return path == old_.source ? new_.source : path;
    };
    const std::optional<SourceKind> kind = context_.project().Classify(new_.source);
    const bool is_image = new_.is_main && kind && kind->kind->takes_usage;
    for (const std::string& model : ModelsOfFile(context_, old_.source)) {
      ASSIGN_OR_RETURN(const auto lost,
                       FollowFiles(context_, model, place, is_image ? &changes_ : nullptr));
      if (!lost.empty())
        changes_.Say({Severity::kWarning, "not-replaced", model,
                      Cat("it names ", old_.source,
                          " in a way that cannot be rewritten; export it again, or bind a material "
                          "in its meta")});
    }
    return absl::OkStatus();
  }

  // The new asset's path for one of the old asset's parts or variants.
  std::optional<std::string> Counterpart(const std::string& path) const {
    const std::string main = old_.path.str();
    if (!new_.is_main || main.empty() || (!old_.source.empty() && !old_.is_main))
      return std::nullopt;
    const std::vector<std::string> owners = PossibleOwners(path);
    if (std::count(owners.begin(), owners.end(), main) == 0) return std::nullopt;
    if (const auto asset = FindAsset(root_, path); asset && asset->source != old_.source)
      return std::nullopt;
    if (path.starts_with(main)) return new_.path.str() + path.substr(main.size());
    return WithoutExtension(new_.path.str()) + path.substr(WithoutExtension(main).size());
  }

  std::optional<std::string> Renamed(const std::string& reference, bool is_own) {
    const std::optional<Guid> guid = Guid::Parse(reference);
    const std::string path =
        guid ? root_.Find(*guid).value_or(AssetRecord{}).path.str() : reference;
    std::optional<AssetRecord> now = new_;
    if (guid ? *guid != old_.guid : path.empty() || path != old_.path.str()) {
      const std::optional<std::string> wanted =
          path.starts_with('/') ? Counterpart(path) : std::nullopt;
      if (!wanted) return std::nullopt;
      now = FindAsset(root_, *wanted);
      // An image gets a variant when something uses it so.
      if (!now && new_.type == AssetType::kTexture) now = new_;
      if (!now && !is_own) lacking_.insert(path);
      if (!now) return std::nullopt;
    }
    return guid && !now->guid.empty() ? now->guid.ToString() : now->path.str();
  }

  const EditContext& context_;
  const RootTable root_;
  const AssetRecord old_;
  const AssetRecord new_;
  std::set<std::string> below_new_;  // Sources that would lead back to themselves.
  std::set<std::string> lacking_;
  FileChanges changes_;
};

}  // namespace

absl::StatusOr<FileChanges> PlanReplace(const EditContext& context, const std::string& old_name,
                                        const std::string& new_name) {
  const RootTable root(context.catalog.database(), context.profile, kNewest);
  const std::optional<AssetRecord> new_asset = FindAsset(root, new_name);
  if (!new_asset) return absl::NotFoundError(Cat("no asset ", new_name));
  const std::optional<AssetRecord> found = FindAsset(root, old_name);
  if (found && found->key == new_asset->key)
    return absl::InvalidArgumentError(Cat("both are ", found->path.str()));
  if (found && !AreAlike(found->type, new_asset->type))
    return absl::InvalidArgumentError(Cat(found->path.str(), " is a ", AssetTypeName(found->type),
                                          ", and ", new_asset->path.str(), " is a ",
                                          AssetTypeName(new_asset->type)));
  const AssetRecord gone{
      .path = old_name.starts_with('/') ? VirtualPath::Trusted(ToNfc(old_name)) : VirtualPath(),
      .guid = Guid::Parse(old_name).value_or(Guid{})};
  ASSIGN_OR_RETURN(FileChanges changes, Replacer(context, found.value_or(gone), *new_asset).Plan());
  if (!found && changes.TouchedPaths().empty())
    return absl::NotFoundError(Cat("no asset ", old_name, ", and nothing refers to it"));
  return changes;
}

}  // namespace content
