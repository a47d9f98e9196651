// A view in which each output of one command is a source, so that any kind links it as it would a
// file. It hides what the last link of that command's source made.

#ifndef CONTENT_COOKER_LINK_OUTPUTS_VIEW_H_
#define CONTENT_COOKER_LINK_OUTPUTS_VIEW_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cooker/link/link_view.h"
#include "cooker/link/linked.h"
#include "cooker/link/topics.h"

namespace content {

struct OutputSource {
  OutputFile file;
  std::string part;  // Its cooked name below the source's .parts; empty for the main asset.
  const Kind* kind = nullptr;
  SourceRecord record;
  SettingValues settings;  // In the profile.
  std::optional<Linked> linked;
};

class OutputsView : public LinkView {
 public:
  // `owner` is the path of the command's source.
  OutputsView(const LinkView& project, std::string owner)
      : project_(project), owner_(std::move(owner)) {}

  void Add(OutputSource output);
  const std::map<std::string, OutputSource>& outputs() const { return outputs_; }
  // Makes that the output's link, and gives the topics that this changes.
  std::set<Topic> Commit(const std::string& path, Linked linked);
  // How the other outputs use an image.
  std::map<TextureUsage, uint8_t> UsagesOf(const std::string& image) const;
  // The topics that were answered here, and not by the project.
  const std::set<Topic>& own_topics() const { return own_topics_; }

  // Those that reading documents depended on.
  const std::set<Topic>& looked_up() const { return looked_up_; }

  const KindTable& kinds() const override { return project_.kinds(); }
  std::optional<SourceKind> Classify(const std::string& path) const override;
  SettingValues InProfile(const std::string& profile, const SettingValues& own) const override {
    return project_.InProfile(profile, own);
  }
  FoundCommand FindCommand(const std::vector<std::string>& command) const override {
    return project_.FindCommand(command);
  }
  FoundCommand FindTool(const std::string& tool) const override { return project_.FindTool(tool); }
  OutputKind ClassifyOutput(const std::string& source, const std::string& name) const override {
    return project_.ClassifyOutput(source, name);
  }
  std::optional<std::string> ReadBlob(const Hash128& blob) const override {
    return project_.ReadBlob(blob);
  }
  std::optional<SourceSummary> FindSource(const std::string& path) const override;
  std::optional<SourceSummary> SourceNamed(const std::string& name) const override;
  std::vector<std::string> SourcesWithFileName(const std::string& folded) const override {
    return project_.SourcesWithFileName(folded);
  }
  std::vector<std::string> SourcesBelow(const std::string& folder) const override;
  std::vector<std::string> HoldersOf(Guid guid) const override;
  LinkSummary LastLinkOf(const std::string& source) const override;
  bool HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const override;
  std::optional<AssetRecord> FindAsset(const AssetKey& key) const override;
  std::optional<AssetRecord> FindAsset(Guid guid) const override;
  std::string DescriptorOf(const AssetKey& key) const override;
  const Container* base() const override { return project_.base(); }
  // An output's text has a virtual path in the place of each relative one. DataLoss if the store
  // has lost it.
  absl::StatusOr<std::string> ReadDocument(const std::string& path) const override;
  absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view source,
                                       const AskLink& answer) const override {
    return project_.Evaluate(kind, source, answer);
  }

 private:
  struct Made {
    AssetRecord record;
    const std::string* descriptor = nullptr;
  };

  const OutputSource* Find(const std::string& path) const;
  std::optional<AssetRecord> UnlessOwn(std::optional<AssetRecord> asset) const;
  std::string VirtualPathOf(const OutputSource& from, const std::string& relative) const;

  const LinkView& project_;
  const std::string owner_;
  std::map<std::string, OutputSource> outputs_;  // By path, as are the values of the next two.
  std::map<std::string, std::string> by_name_;
  std::map<Guid, std::string> by_guid_;
  std::map<AssetKey, Made> assets_;
  std::map<Guid, AssetKey> keys_;
  std::map<std::string, std::map<std::string, std::vector<ImageUseRecord>>>
      uses_;  // By image, then user.
  std::set<Topic> own_topics_;
  mutable std::set<Topic> looked_up_;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_OUTPUTS_VIEW_H_
