// What a kind's link function works with. Each look-up here records its topic, so a kind cannot
// depend on anything without being linked again when that changes.

#ifndef CONTENT_COOKER_LINK_LINK_CONTEXT_H_
#define CONTENT_COOKER_LINK_LINK_CONTEXT_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/link/link_view.h"
#include "cooker/link/linked.h"

namespace content {

// The parts that take the place of what a reference should have led to.
inline constexpr char kMissingMaterialName[] = "_Missing.mat";
inline constexpr char kMissingDataName[] = "_Missing.data";

class LinkContext {
 public:
  LinkContext(const SourceFacts& facts, const LinkView& view);

  const SourceFacts& facts() const { return facts_; }
  const SourceRecord& source() const { return linked_.source; }
  const Settings& settings() const { return settings_; }
  // Of the bytes that are cooked.
  const Hash128& content() const { return facts_.output ? facts_.output->blob() : source().hash; }
  const KindTable& kinds() const { return view_.kinds(); }
  const Kind& kind() const { return *kinds().Named(source().importer); }

  // The job's outcome, or null if the link must wait for it. With no `blob`, it reads the source.
  const JobOutcome* Import(const Kind& kind, const Settings& settings, const Hash128& blob = {});
  // Whether the job made something. Its diagnostics become the source's.
  bool Succeeded(const JobOutcome& outcome, const std::string& prefix = "");
  absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view bytes,
                                       const AskLink& answer) const {
    return view_.Evaluate(kind, bytes, answer);
  }
  // For a source that may give other answers once it is linked.
  void WaitFor(const std::string& source);
  // The same for one whose blobs the store has lost. It is linked again first, once.
  void WaitForBlobsOf(const std::string& source);
  // Whether it will be called again, so that there is no use in adding assets.
  bool waiting() const { return !needs_.jobs.empty() || !needs_.sources.empty(); }

  // A change to content.toml links every source that it affects, so these two have no topic.
  std::optional<SourceKind> Classify(const std::string& path) const { return view_.Classify(path); }
  FoundCommand FindCommand(const std::vector<std::string>& command) const {
    return view_.FindCommand(command);
  }
  // So does another base. This is nothing unless a mod's base has a texture of that path.
  std::optional<TextureUsage> UsageInBase(const VirtualPath& texture) const;

  FoundCommand FindTool(const std::string& tool);
  // The path of the file that the source names by a relative one. For a command's output, that may
  // be another of its outputs, which is then seen as a source.
  std::string Locate(const std::string& relative) const;

  // A summary has only the settings that are kSeenByOthers. To depend on its hash, call DependOn.
  std::optional<SourceSummary> FindSource(const std::string& path);
  std::optional<SourceSummary> SourceNamed(const std::string& name);
  std::vector<std::string> SourcesWithFileNameOf(const std::string& path);
  // Those whose virtual paths lie anywhere below that folder.
  std::vector<SourceSummary> SourcesBelow(const std::string& folder);
  std::vector<std::string> HoldersOf(Guid guid);
  LinkSummary LastLinkOf(const std::string& source);
  bool HasUserThatDoesNotFail(const std::string& image, TextureUsage usage);
  std::optional<AssetRecord> FindAsset(const AssetKey& key);
  std::optional<AssetRecord> FindAsset(Guid guid);
  std::string DescriptorOf(const AssetKey& key);
  std::vector<AssetKey> LoadedWith(const AssetRecord& asset);
  // A failure has the link tried again at the next cook.
  absl::StatusOr<std::string> ReadDocument(const std::string& path, const Hash128& recorded);
  void DependOn(const SourceSummary& source) { linked_.inputs.emplace(source.path, source.hash); }
  void DependOnAnyFile() { linked_.topics.insert(AnyFileTopic()); }

  void Report(Diagnostic diagnostic);
  // The last good assets stay.
  void Fail() { linked_.delta.keep_as_stale = true; }
  void Fail(std::string code, std::string message);
  bool failed() const { return linked_.delta.keep_as_stale; }
  // For a setting that kNamesThings. An entry of the meta that is not used is reported, with the
  // nearest of `names`. One of content.toml is reported there, if no source uses it.
  void ReportUnused(const std::string& setting,
                    const std::function<bool(const std::string&)>& is_used,
                    const std::vector<std::string>& names);
  void RetryAtNextCook() { linked_.retry = true; }

  // Gives the source, and those parts and nodes, their GUIDs in source().identity.
  void Identify(const std::vector<PartIdentity>& parts, const std::vector<PartIdentity>& nodes);
  // Before that: says that a part is known to have another name now.
  void RenamePart(const std::string& from, const std::string& to);
  // After it: keeps a name that the part once had in the meta, for the next link.
  void KeepEarlierName(const std::string& part, const std::string& earlier) {
    linked_.source.identity.earlier_names[part] = earlier;
  }
  // The descriptor is valid, and its rows are positions among the payloads of `result`. Other
  // sources' links can read `exports`.
  void Add(const VirtualPath& path, Guid guid, std::string descriptor, const JobResult& result = {},
           std::string exports = "");
  // The fallback texture, the default material, or for any other type an empty data asset.
  AssetHandle StandIn(AssetType type);
  void Export(std::string exports) { linked_.exports = std::move(exports); }
  void Use(const ImageUseRecord& use) { uses_.insert(use); }

  LinkResult Finish() &&;

 private:
  bool IsTaken(Guid guid);
  std::optional<SourceSummary> Shared(std::optional<SourceSummary> source);

  const SourceFacts& facts_;
  const LinkView& view_;
  const Settings settings_;
  Needs needs_;
  Linked linked_;
  std::set<ImageUseRecord> uses_;
  std::set<std::string> stand_ins_;
};

// The path by which links know one of a command's outputs. `owner` is that of the command's source.
std::string OutputPath(const std::string& owner, const OutputFile& output);

// What the source's meta sets, beside what its rules do.
SettingValues SettingsInMeta(const KindTable& kinds, const SourceRecord& source);

// The keys of the assets that are loaded with this one, and whose references could lead back to it.
std::vector<AssetKey> StrongNeeds(const AssetRecord& asset, std::string_view descriptor);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_CONTEXT_H_
