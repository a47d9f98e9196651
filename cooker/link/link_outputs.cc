#include "cooker/link/link_outputs.h"

#include <algorithm>

#include "base/archive.h"
#include "base/json.h"
#include "base/json_document.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/link.h"
#include "cooker/link/link_context.h"
#include "cooker/link/output_guids.h"
#include "cooker/link/outputs_view.h"
#include "format/game_data.h"

namespace content {
namespace {

// How long a line of outputs that build on each other may be.
constexpr int kMostRounds = 100;

class OutputsLinker {
 public:
  OutputsLinker(const SourceFacts& facts, const LinkView& project,
                std::shared_ptr<const Outputs> files, Linked linked)
      : owner_(facts),
        project_(project),
        files_(std::move(files)),
        view_(project, facts.source.path),
        facts_(facts),
        whole_(std::move(linked)),
        new_guid_(GuidMaker(facts.source, [this](Guid guid) { return IsTaken(guid); })) {}

  LinkResult Run(const Kind& fed) && {
    if (!files_->main.empty()) AddMain(fed);
    if (HasManyOutputs(owner_.source.settings)) AddParts();
    if (!failed()) LinkUntilSteady();
    if (!needs_.jobs.empty() || !needs_.sources.empty()) return Waiting();
    Gather(fed);
    if (!failed() && files_->main.empty()) AddIndex();
    if (!failed()) CheckPaths();
    if (failed()) {
      whole_.delta.assets.clear();
      whole_.source = owner_.source;
      whole_.uses.reset();
    }
    SortDiagnostics(whole_.diagnostics);
    return std::move(whole_);
  }

 private:
  bool failed() const { return whole_.delta.keep_as_stale; }
  void Fail(std::string code, std::string message) {
    whole_.delta.keep_as_stale = true;
    whole_.diagnostics.push_back(
        {Severity::kError, std::move(code), owner_.source.path, std::move(message)});
  }

  bool IsTaken(Guid guid) {
    whole_.passing_topics.insert(GuidTopic(guid));
    return !project_.HoldersOf(guid).empty();
  }

  void Add(const std::string& name, const std::string& part, const Kind& kind,
           const SettingValues& settings) {
    const SourceRecord& owner = owner_.source;
    OutputSource output{{files_, name}, part, &kind};
    output.settings = project_.InProfile(owner_.profile, settings);
    SourceRecord& record = output.record;
    record = {.path = OutputPath(owner.path, output.file),
              .state = SourceState::kPresent,
              .importer = kind.name,
              .settings = settings,
              .hash = owner.hash,
              .meta_settings = part.empty() ? owner.meta_settings : "",
              .name = part.empty() ? owner.name : PartPath(owner.name, part)};
    TakeGuids(owner, part, record);
    Guid& guid = record.identity.guid;
    // The GUID of one that was gone may since have gone to another source.
    if (guid.empty() || (!held_.contains(guid) && IsTaken(guid)))
      guid = new_guid_(part.empty() ? "" : "output " + part);
    facts_.not_coming.insert(record.path);
    view_.Add(std::move(output));
  }

  SettingValues Inherited() const {
    SettingValues settings = owner_.source.settings;
    EraseCommand(settings);
    return settings;
  }

  void AddMain(const Kind& fed) {
    Add(files_->main, "", fed.name == kCommandKind ? *project_.kinds().Named(kRawKind) : fed,
        Inherited());
  }

  void AddParts() {
    const std::string& path = owner_.source.path;
    const SettingValues in_meta = SettingsInMeta(project_.kinds(), owner_.source);
    std::map<std::string, std::string> taken;
    for (const auto& [name, blob] : files_->files) {
      if (name == files_->main) continue;
      const OutputKind found = project_.ClassifyOutput(path, name);
      for (const std::string& glob : found.globs) whole_.topics.insert(GlobUsedTopic(glob));
      if (found.is_excluded) continue;
      const auto [earlier, is_new] = taken.emplace(FoldCase(found.cooked_name), name);
      if (!is_new)
        return Fail("name-conflict", Cat("the command wrote ", earlier->second, " and ", name,
                                         ", which both cook to ", found.cooked_name));
      SettingValues settings = Inherited();
      Override(settings, found.settings);
      Override(settings, in_meta);
      if (found.kind == nullptr) unknown_.insert(name);
      const char* otherwise = AsciiLower(Extension(name)) == ".json" ? kDataKind : kRawKind;
      Add(name, found.cooked_name,
          found.kind != nullptr ? *found.kind : *project_.kinds().Named(otherwise), settings);
    }
  }

  std::map<TextureUsage, uint8_t> UsagesOf(const OutputSource& image) const {
    std::map<TextureUsage, uint8_t> usages = view_.UsagesOf(image.record.path);
    if (!image.part.empty()) return usages;
    for (const auto& [usage, threshold] : owner_.usages)
      usages[usage] = std::max(usages[usage], threshold);
    return usages;
  }

  void LinkOne(const std::string& path, const OutputSource& output) {
    facts_.source = output.record;
    facts_.settings = output.settings;
    facts_.output = output.file;
    facts_.usages = linked_with_[path] = UsagesOf(output);
    LinkResult result = Link(facts_, view_);
    if (Needs* needs = std::get_if<Needs>(&result)) {
      needs_.jobs.merge(needs->jobs);
      needs_.outputs.merge(needs->outputs);
      needs_.sources.merge(needs->sources);
      needs_.to_link_again.merge(needs->to_link_again);
      if (needs->uses) waiting_uses_.merge(*needs->uses);
      knows_uses_ &= needs->uses || output.kind->takes_usage;
      return;
    }
    Linked& linked = std::get<Linked>(result);
    for (const Topic topic : linked.topics) users_[topic].insert(path);
    for (const Topic topic : view_.Commit(path, std::move(linked))) {
      if (const auto users = users_.find(topic); users != users_.end())
        outdated_.insert(users->second.begin(), users->second.end());
    }
  }

  // As the scheduler does for sources: each is linked again when something that it looked up has
  // changed. Images come last, since the others say how they are used.
  void LinkUntilSteady() {
    for (const auto& [path, output] : view_.outputs()) outdated_.insert(path);
    for (int round = 0; round < kMostRounds; ++round) {
      bool is_steady = true;
      for (const bool images : {false, true}) {
        for (const auto& [path, output] : view_.outputs()) {
          if (output.kind->takes_usage != images ||
              (outdated_.erase(path) == 0 && UsagesOf(output) == linked_with_[path]))
            continue;
          is_steady = false;
          LinkOne(path, output);
        }
        if (!knows_uses_) return;
      }
      if (is_steady || !needs_.jobs.empty() || !needs_.sources.empty()) return;
    }
    Fail("limit-exceeded", "the command's outputs build on each other without end");
  }

  // Those of the project's images.
  std::set<ImageUseRecord> Uses() const {
    std::set<ImageUseRecord> uses = waiting_uses_;
    for (const auto& [path, output] : view_.outputs()) {
      if (output.linked && output.linked->uses)
        uses.insert(output.linked->uses->begin(), output.linked->uses->end());
    }
    std::erase_if(uses, [&](const auto& use) { return view_.outputs().contains(use.image); });
    return uses;
  }

  Needs Waiting() {
    if (knows_uses_) needs_.uses = Uses();
    return std::move(needs_);
  }

  // Those of no known kind that another output's importer read, such as a model's .bin.
  std::set<std::string> OnlyInputs() const {
    std::set<std::string> names;
    for (const auto& [path, output] : view_.outputs()) {
      for (const auto& outcome : output.linked ? output.linked->outcomes : whole_.outcomes) {
        for (const auto& [input, hash] : outcome->result.inputs) {
          const std::optional<std::string> sibling = output.file.Sibling(input);
          if (sibling && unknown_.contains(*sibling)) names.insert(*sibling);
        }
      }
    }
    return names;
  }

  // A place in an output is in no file that people can open, so it goes into the message.
  void Report(const OutputSource& output, Diagnostic diagnostic) {
    if (diagnostic.source == output.record.path) {
      const std::string place = diagnostic.line == 0 ? "" : Cat(", at line ", diagnostic.line);
      if (!output.part.empty() || !place.empty())
        diagnostic.message.insert(
            0,
            Cat("in its output", output.part.empty() ? "" : " " + output.file.name, place, ": "));
      diagnostic = {diagnostic.severity, diagnostic.code, owner_.source.path, diagnostic.message};
    }
    whole_.diagnostics.push_back(std::move(diagnostic));
  }

  void Include(const OutputSource& output, const Linked& linked) {
    whole_.delta.keep_as_stale |= linked.delta.keep_as_stale;
    for (const LinkedAsset& asset : linked.delta.assets)
      whole_.delta.assets.emplace_back(asset).is_main &= output.part.empty();
    PutGuids(linked.source, output.part, whole_.source);
    for (const Diagnostic& diagnostic : linked.diagnostics) Report(output, diagnostic);
    whole_.retry |= linked.retry;
    whole_.lost_blob |= linked.lost_blob;
    whole_.topics.insert(linked.topics.begin(), linked.topics.end());
    whole_.passing_topics.insert(linked.passing_topics.begin(), linked.passing_topics.end());
    whole_.inputs.insert(linked.inputs.begin(), linked.inputs.end());
    whole_.outcomes.insert(whole_.outcomes.end(), linked.outcomes.begin(), linked.outcomes.end());
  }

  // The meta has the GUIDs of all outputs, since others must know them before the command has run.
  void ReportWrittenGuid(const OutputSource& output) {
    if (!output.kind->may_hold_guid) return;
    const std::string text = DecodeText(view_.ReadBlob(output.file.blob()).value_or(""));
    const std::string_view written = FindOuterMember(text, "guid").value_or(OuterMember{}).value;
    if (!written.starts_with('"') ||
        Guid::Parse(written.substr(1, written.size() - 2)) == output.record.identity.guid)
      return;
    Report(output, {Severity::kNote, "no-effect", output.record.path,
                    Cat("the GUID ", written,
                        " that the command wrote is not used; put it in the source's meta")});
  }

  void Export(const OutputSource& output, const Linked& linked,
              ExportedDocuments& documents) const {
    const SourceRecord& record = output.record;
    if (linked.exports_if_failed) {
      documents.merge(Deserialize<ExportedDocuments>(linked.exports).value_or(ExportedDocuments()));
    } else if (output.kind->is_inherited) {
      documents[record.name.str()] = {record.importer, record.path, record.identity.guid,
                                      view_.ReadDocument(record.path).value_or("")};
    }
  }

  void Gather(const Kind& fed) {
    const std::set<std::string> only_inputs = OnlyInputs();
    ExportedDocuments documents;
    DropGuids(whole_.source);
    for (const auto& [path, output] : view_.outputs()) {
      if (!output.linked || only_inputs.contains(output.file.name)) continue;
      Include(output, *output.linked);
      ReportWrittenGuid(output);
      Export(output, *output.linked, documents);
    }
    if (!documents.empty()) whole_.exports = Serialize(documents);
    if (fed.takes_usage) whole_.exports = view_.LastLinkOf(owner_.source.path).exports;
    whole_.uses = Uses();
    whole_.topics.insert(view_.looked_up().begin(), view_.looked_up().end());
    for (const Topic topic : view_.own_topics()) whole_.topics.erase(topic);
    std::erase_if(whole_.inputs,
                  [&](const auto& input) { return view_.outputs().contains(input.first); });
  }

  // With nothing at {output}, the main asset names the parts. It does not load them.
  void AddIndex() {
    DataAsset index;
    std::vector<std::string> members;
    for (const auto& [path, output] : view_.outputs()) {
      const std::optional<AssetRecord> asset = view_.FindAsset(AssetKey::Of(output.record.name));
      if (!asset || !whole_.source.identity.parts.contains("./" + output.part)) continue;
      index.references.weak.push_back(members.size());
      index.references.handles.push_back({asset->key, asset->type});
      members.push_back(Cat(QuoteJson(output.part), R"(:{"$ref":)",
                            QuoteJson(asset->key.ToString()), R"(,"weak":true})"));
    }
    index.json = Cat("{", Join(members, ","), "}");
    Guid& guid = whole_.source.identity.guid;
    if (guid.empty()) guid = new_guid_("");
    LinkContext link(owner_, project_);
    link.Add(owner_.source.name, guid, EncodeDataAsset(index));
    whole_.delta.assets.push_back(std::get<Linked>(std::move(link).Finish()).delta.assets.at(0));
  }

  // Each asset is a file in a loose root.
  void CheckPaths() {
    std::set<std::string> paths;
    for (const LinkedAsset& asset : whole_.delta.assets) {
      if (!paths.insert(asset.path.str()).second)
        return Fail("name-conflict", Cat("two of the command's outputs make ", asset.path.str()));
    }
    for (const std::string& path : paths) {
      const auto below = paths.lower_bound(path + "/");
      if (below != paths.end() && IsWithin(*below, path))
        return Fail("name-conflict",
                    Cat("the command's outputs make ", path, " both an asset and a folder"));
    }
  }

  const SourceFacts& owner_;
  const LinkView& project_;
  const std::shared_ptr<const Outputs> files_;
  OutputsView view_;
  SourceFacts facts_;  // Of the output that is being linked.
  Linked whole_;
  const NewGuid new_guid_;
  const std::set<Guid> held_ = AssetGuids(owner_.source.identity);
  std::set<std::string> unknown_;  // The names of those of no known kind.

  // These are by the outputs' paths.
  std::set<std::string> outdated_;
  std::map<Topic, std::set<std::string>> users_;
  std::map<std::string, std::map<TextureUsage, uint8_t>> linked_with_;

  Needs needs_;
  std::set<ImageUseRecord> waiting_uses_;
  bool knows_uses_ = true;
};

}  // namespace

LinkResult LinkOutputs(const SourceFacts& facts, const LinkView& view,
                       std::shared_ptr<const Outputs> outputs, const Kind& fed, Linked linked) {
  return OutputsLinker(facts, view, std::move(outputs), std::move(linked)).Run(fed);
}

}  // namespace content
