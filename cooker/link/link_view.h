// One profile's view of a project, which only reads. It may change between any two calls; the
// topics that a link records are how the scheduler finds that out.

#ifndef CONTENT_COOKER_LINK_LINK_VIEW_H_
#define CONTENT_COOKER_LINK_LINK_VIEW_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/kind.h"
#include "index/link_table.h"
#include "index/root_table.h"
#include "index/source_table.h"

namespace content {

class Container;

class LinkView {
 public:
  virtual ~LinkView() = default;

  virtual const KindTable& kinds() const = 0;
  // Nothing when a file of this path is no source.
  virtual std::optional<SourceKind> Classify(const std::string& path) const = 0;
  // A source's settings in a profile that there is.
  virtual SettingValues InProfile(const std::string& profile, const SettingValues& own) const = 0;

  // A view that knows of no commands need not have these.
  virtual FoundCommand FindCommand(const std::vector<std::string>& /*command*/) const { return {}; }
  virtual FoundCommand FindTool(const std::string& /*tool*/) const { return {}; }
  virtual OutputKind ClassifyOutput(const std::string& /*source*/,
                                    const std::string& /*name*/) const {
    return {};
  }
  virtual std::optional<std::string> ReadBlob(const Hash128& /*blob*/) const {
    return std::nullopt;
  }

  virtual std::optional<SourceSummary> FindSource(const std::string& path) const = 0;
  // These give only present sources.
  virtual std::optional<SourceSummary> SourceNamed(const std::string& name) const = 0;
  virtual std::vector<std::string> SourcesWithFileName(const std::string& folded) const = 0;
  // At least those whose virtual paths lie below the folder.
  virtual std::vector<std::string> SourcesBelow(const std::string& folder) const = 0;
  virtual std::vector<std::string> HoldersOf(Guid guid) const = 0;

  virtual LinkSummary LastLinkOf(const std::string& source) const = 0;
  virtual bool HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const = 0;

  // Where a mod has none of its own, this is the base's, which has no source and no GUID.
  virtual std::optional<AssetRecord> FindAsset(const AssetKey& key) const = 0;
  virtual std::optional<AssetRecord> FindAsset(Guid guid) const = 0;
  // Empty if there is no such asset.
  virtual std::string DescriptorOf(const AssetKey& key) const = 0;

  // Null unless the project is a mod.
  virtual const Container* base() const { return nullptr; }

  virtual absl::StatusOr<std::string> ReadDocument(const std::string& path) const = 0;
  // Runs the kind's `evaluate` under the job limits. `answer` may be asked the same thing again.
  virtual absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view source,
                                               const AskLink& answer) const = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_VIEW_H_
