// For unit tests: a LinkView of plain data, which also stands in for the scheduler and the workers.

#ifndef CONTENT_COOKER_LINK_MEMORY_VIEW_H_
#define CONTENT_COOKER_LINK_MEMORY_VIEW_H_

#include <functional>
#include <map>
#include <string>
#include <vector>
#include "cooker/link/link.h"

namespace content {

class MemoryView : public LinkView {
 public:
  explicit MemoryView(const KindTable& kinds) : kinds_(kinds) {}

  // `path` is below assets/. The source's kind and name go by its extension.
  SourceRecord& AddSource(const std::string& path, std::string bytes = "");
  SourceFacts FactsOf(const std::string& path) const;
  // Links it until it needs nothing, with its jobs run in this process, and keeps its assets. It
  // waits for no other source.
  Linked LinkFully(const std::string& path);

  const KindTable& kinds() const override { return kinds_; }
  std::optional<SourceKind> Classify(const std::string& path) const override;
  SettingValues InProfile(const std::string& /*profile*/, const SettingValues& own) const override {
    return own;
  }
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
  absl::StatusOr<std::string> ReadDocument(const std::string& path) const override {
    return bytes_.at(path);
  }
  absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view source,
                                       const AskLink& answer) const override {
    return kind.evaluate(source, answer);
  }

 private:
  std::vector<std::string> SourcesWhere(
      const std::function<bool(const SourceRecord&)>& holds) const;
  JobOutcome Run(const Job& job, const std::string& path) const;

  const KindTable& kinds_;
  std::map<std::string, SourceRecord> sources_;
  std::map<std::string, std::string> bytes_;
  std::map<std::string, Linked> links_;
  std::map<AssetKey, std::pair<AssetRecord, std::string>> assets_;  // With their descriptors.
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_MEMORY_VIEW_H_
