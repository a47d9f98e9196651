#include "cooker/link/link_context.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/base_assets.h"
#include "cooker/link/part_guids.h"
#include "format/descriptor.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/model.h"

namespace content {
namespace {

Material DefaultMaterial() {
  return {.shader = "gltf.pbr",
          .parameters = {{"baseColorFactor", ParameterType::kFloat, {1, 0, 1, 1}},
                         {"metallicFactor", ParameterType::kFloat, {0}},
                         {"roughnessFactor", ParameterType::kFloat, {1}}}};
}

bool CanHoldDataReferences(AssetType type) {
  return IsMaterial(type) || type == AssetType::kModel || type == AssetType::kModelNodes ||
         type == AssetType::kScene || type == AssetType::kData || type == AssetType::kRaw;
}

void Complete(LinkedAsset& asset) {
  std::vector<ResourceRow> rows;
  rows.reserve(asset.payloads.size());
  for (const PayloadSource& from : asset.payloads) rows.push_back(from.payload.row);
  asset.type = DecodeBlob(asset.descriptor)->type;
  asset.content = ContentHash(asset.path, asset.descriptor, rows);
  asset.needs = *DependenciesOf(asset.path, asset.descriptor);
  if (rows.empty()) asset.digest = Sha256(asset.descriptor);
}

}  // namespace

std::string OutputPath(const std::string& owner, const OutputFile& output) {
  return output.name == output.all->main ? owner : Cat(owner, ".parts/", output.name);
}

SettingValues SettingsInMeta(const KindTable& kinds, const SourceRecord& source) {
  SettingValues values;
  if (source.meta_settings.empty()) return values;
  const auto document = JsonDocument::Parse(source.meta_settings);
  for (const JsonValue written : document.ok() ? (*document)->root() : JsonValue())
    kinds.settings()
        .Read(written.key(), written, values, DeclaredIn(source.settings))
        .IgnoreError();
  return values;
}

std::vector<AssetKey> StrongNeeds(const AssetRecord& asset, std::string_view descriptor) {
  if (!CanHoldDataReferences(asset.type)) return {};
  References references = ReadReferences(descriptor).value_or(References{});
  for (const uint32_t position : references.weak) references.handles[position] = {};
  std::set<AssetKey> keys;
  for (const AssetHandle& handle : references.handles) {
    if (CanHoldDataReferences(handle.type)) keys.insert(handle.key);
  }
  if (asset.type == AssetType::kModel) keys.insert(AssetKey::Of(CompanionPath(asset.path)));
  return {keys.begin(), keys.end()};
}

LinkContext::LinkContext(const SourceFacts& facts, const LinkView& view)
    : facts_(facts),
      view_(view),
      settings_(view.kinds().settings(), facts.settings.value_or(SettingValues())),
      linked_{.delta = {facts.source.path}, .source = facts.source} {}

const JobOutcome* LinkContext::Import(const Kind& kind, const Settings& settings,
                                      const Hash128& blob) {
  Job job{kind.name, kind.version, settings.ForJob(kind.settings), blob};
  const OutputFile* output = blob.empty() && facts_.output ? &*facts_.output : nullptr;
  if (output != nullptr) job.source = output->blob();
  if (kind.needs_extension)
    job.extension = AsciiLower(Extension(output != nullptr ? output->name : source().path));
  // What an output's job reads depends on where that is.
  const Hash128 key = HashBytes(
      Serialize(job) + (output != nullptr ? Serialize(output->all->id, source().path) : ""));
  if (const auto done = facts_.outcomes.find(key); done != facts_.outcomes.end())
    return linked_.outcomes.emplace_back(done->second).get();
  needs_.jobs.emplace(key, std::move(job));
  if (output != nullptr) needs_.outputs.emplace(key, *output);
  return nullptr;
}

bool LinkContext::Succeeded(const JobOutcome& outcome, const std::string& prefix) {
  for (Diagnostic diagnostic : outcome.failure.ok() ? outcome.result.diagnostics
                                                    : Diagnostics{ToDiagnostic(outcome.failure)}) {
    diagnostic.message.insert(0, prefix);
    Report(std::move(diagnostic));
  }
  return !outcome.result.products.empty();
}

void LinkContext::WaitFor(const std::string& source) {
  if (source != facts_.source.path && !facts_.not_coming.contains(source))
    needs_.sources.insert(source);
}

void LinkContext::WaitForBlobsOf(const std::string& source) {
  if (facts_.linked_again.contains(source)) return;
  needs_.sources.insert(source);
  needs_.to_link_again.insert(source);
}

std::optional<TextureUsage> LinkContext::UsageInBase(const VirtualPath& texture) const {
  return view_.base() != nullptr ? content::UsageInBase(*view_.base(), texture) : std::nullopt;
}

FoundCommand LinkContext::FindTool(const std::string& tool) {
  FoundCommand found = view_.FindTool(tool);
  linked_.topics.insert({ToolTopic(tool), ToolTopic(tool, found)});
  return found;
}

std::string LinkContext::Locate(const std::string& relative) const {
  const std::optional<OutputFile>& own = facts_.output;
  const std::string& path = source().path;
  const std::optional<std::string> sibling = own ? own->Sibling(relative) : std::nullopt;
  if (!own || !sibling)
    return NormalizePath(JoinPath(DirName(own ? own->Place() : path), relative));
  const size_t added = OutputPath("", *own).size();
  return OutputPath(path.substr(0, path.size() - added), {own->all, *sibling});
}

std::optional<SourceSummary> LinkContext::Shared(std::optional<SourceSummary> source) {
  if (!source) return source;
  linked_.topics.insert(SourceTopic(source->path));
  source->settings =
      kinds().settings().WithTrait(Setting::kSeenByOthers, std::move(source->settings));
  return source;
}

std::optional<SourceSummary> LinkContext::FindSource(const std::string& path) {
  linked_.topics.insert(SourceTopic(path));
  return Shared(view_.FindSource(path));
}

std::optional<SourceSummary> LinkContext::SourceNamed(const std::string& name) {
  linked_.topics.insert(NameTopic(name));
  return Shared(view_.SourceNamed(name));
}

std::vector<std::string> LinkContext::SourcesWithFileNameOf(const std::string& path) {
  linked_.topics.insert(FileNameTopic(path));
  return view_.SourcesWithFileName(FoldCase(BaseName(path)));
}

std::vector<SourceSummary> LinkContext::SourcesBelow(const std::string& folder) {
  linked_.topics.insert(FolderTopic(folder));
  std::vector<SourceSummary> sources;
  for (const std::string& path : view_.SourcesBelow(folder)) {
    std::optional<SourceSummary> source = FindSource(path);
    if (source && source->present() && IsWithin(source->name.str(), folder))
      sources.push_back(*std::move(source));
  }
  return sources;
}

std::vector<std::string> LinkContext::HoldersOf(Guid guid) {
  linked_.topics.insert(GuidTopic(guid));
  return view_.HoldersOf(guid);
}

LinkSummary LinkContext::LastLinkOf(const std::string& source) {
  linked_.topics.insert(SourceTopic(source));
  return view_.LastLinkOf(source);
}

bool LinkContext::HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) {
  linked_.topics.insert(UsersTopic(image));
  return view_.HasUserThatDoesNotFail(image, usage);
}

std::optional<AssetRecord> LinkContext::FindAsset(const AssetKey& key) {
  linked_.topics.insert(AssetTopic(key));
  return view_.FindAsset(key);
}

std::optional<AssetRecord> LinkContext::FindAsset(Guid guid) {
  linked_.topics.insert(GuidTopic(guid));
  std::optional<AssetRecord> asset = view_.FindAsset(guid);
  // The version that is being replaced may have had another GUID.
  if (asset && asset->path == source().name && guid != source().identity.guid) return std::nullopt;
  if (asset) linked_.topics.insert(AssetTopic(asset->key));
  return asset;
}

std::string LinkContext::DescriptorOf(const AssetKey& key) {
  linked_.topics.insert(ContentTopic(key));
  return view_.DescriptorOf(key);
}

std::vector<AssetKey> LinkContext::LoadedWith(const AssetRecord& asset) {
  if (!CanHoldDataReferences(asset.type)) return {};
  linked_.topics.insert(NeedsTopic(asset.key));
  return StrongNeeds(asset, view_.DescriptorOf(asset.key));
}

absl::StatusOr<std::string> LinkContext::ReadDocument(const std::string& path,
                                                      const Hash128& recorded) {
  absl::StatusOr<std::string> bytes = view_.ReadDocument(path);
  linked_.inputs[path] = bytes.ok() ? HashBytes(*bytes) : recorded;
  linked_.retry |= !bytes.ok();
  linked_.lost_blob |= absl::IsDataLoss(bytes.status());
  return bytes;
}

void LinkContext::Report(Diagnostic diagnostic) {
  if (diagnostic.source.empty()) diagnostic.source = source().path;
  linked_.diagnostics.push_back(std::move(diagnostic));
}

void LinkContext::Fail(std::string code, std::string message) {
  Fail();
  Report({Severity::kError, std::move(code), "", std::move(message)});
}

// Once a GUID is the source's own, whoever else comes to have it is a duplicate.
bool LinkContext::IsTaken(Guid guid) {
  linked_.passing_topics.insert(GuidTopic(guid));
  return !view_.HoldersOf(guid).empty();
}

void LinkContext::Identify(const std::vector<PartIdentity>& parts,
                           const std::vector<PartIdentity>& nodes) {
  SourceRecord& source = linked_.source;
  const NewGuid new_guid = GuidMaker(source, [this](Guid guid) { return IsTaken(guid); });
  Identity& identity = source.identity;
  if (identity.guid.empty()) identity.guid = new_guid("");
  // A vanished part's GUID may since have gone to another source, with an older copy of the meta.
  const std::set<Guid> held = AssetGuids(identity);
  std::erase_if(source.seen_parts, [&](const auto& seen) {
    return !held.contains(seen.first) && IsTaken(seen.first);
  });
  for (const PartIdentity& part : parts) {
    const auto gone = identity.gone_parts.find(part.name);
    if (gone != identity.gone_parts.end() && IsTaken(gone->second)) identity.gone_parts.erase(gone);
  }
  MatchParts(parts, false, identity.parts, identity.gone_parts, source.seen_parts, new_guid);
  MatchParts(nodes, true, identity.nodes, identity.gone_nodes, source.seen_nodes, new_guid);
  identity.earlier_names.clear();
}

void LinkContext::RenamePart(const std::string& from, const std::string& to) {
  GuidsByName& parts = linked_.source.identity.parts;
  if (!parts.contains(from) || parts.contains(to)) return;
  parts[to] = parts.extract(from).mapped();
}

void LinkContext::ReportUnused(const std::string& setting,
                               const std::function<bool(const std::string&)>& is_used,
                               const std::vector<std::string>& names) {
  const Setting& row = *kinds().settings().Find(setting);
  constexpr size_t kMostReported = 100;
  const std::vector<std::string> in_meta = EntriesOf(row, SettingsInMeta(kinds(), source()));
  for (size_t i = 0, reported = 0; i < in_meta.size() && reported < kMostReported; ++i) {
    if (is_used(in_meta[i])) continue;
    ++reported;
    Report({Severity::kNote, "no-effect", source().path + ".meta",
            Cat(in_meta[i], ", in the setting ", setting, ", names nothing in the source",
                DidYouMean(in_meta[i], names))});
  }
  for (const std::string& entry : EntriesOf(row, settings_.values())) {
    if (is_used(entry)) linked_.topics.insert(SettingUsedTopic(setting, entry));
  }
}

void LinkContext::Add(const VirtualPath& path, Guid guid, std::string descriptor,
                      const JobResult& result, std::string exports) {
  LinkedAsset asset{
      path, guid, path == source().name, std::move(descriptor), {}, std::move(exports)};
  const References references =
      result.payloads.empty() ? References{} : *ReadReferences(asset.descriptor);
  for (const RowId& row : references.rows)
    asset.payloads.push_back({result.id, result.payloads[row.index]});
  linked_.delta.assets.push_back(std::move(asset));
}

AssetHandle LinkContext::StandIn(AssetType type) {
  if (type != AssetType::kTexture)
    type = IsMaterial(type) ? AssetType::kMaterialTemplate : AssetType::kData;
  const std::string name = type == AssetType::kTexture ? kMissingTextureName
                           : type == AssetType::kData  ? kMissingDataName
                                                       : kMissingMaterialName;
  LinkedAsset asset{PartPath(source().name, name), DerivedGuid(source().identity.guid, name)};
  const AssetHandle handle{AssetKey::Of(asset.path), type};
  if (!stand_ins_.insert(name).second) return handle;
  if (type == AssetType::kTexture) {
    const ResourceRow& row = RowZero(ResourceKind::kTexture).row;
    asset.descriptor = EncodeTexture(DescribeTexture(row, 0, TextureUsage::kColor));
    asset.payloads = {{.payload = {row}}};
  } else {
    asset.descriptor = type == AssetType::kData ? EncodeDataAsset({.json = "null"})
                                                : EncodeMaterial(DefaultMaterial());
  }
  linked_.delta.assets.push_back(std::move(asset));
  return handle;
}

LinkResult LinkContext::Finish() && {
  // A failing source keeps its uses of images, so that its last good version looks as it did. One
  // that still waits for its own job, or for what that needs, does not know them yet.
  const bool is_before_job =
      linked_.outcomes.empty() && waiting() && (!needs_.jobs.empty() || uses_.empty());
  const bool knows_uses = !failed() && !is_before_job;
  if (knows_uses) (waiting() ? needs_.uses : linked_.uses) = std::move(uses_);
  if (waiting()) return std::move(needs_);
  if (failed()) linked_.delta.assets.clear();
  for (LinkedAsset& asset : linked_.delta.assets) Complete(asset);
  SortDiagnostics(linked_.diagnostics);
  return std::move(linked_);
}

}  // namespace content
