#include "cooker/link/outputs_view.h"

#include <algorithm>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/link_context.h"

namespace content {
namespace {

void AddTopics(const LinkedAsset& asset, std::set<Topic>& topics) {
  const AssetKey key = AssetKey::Of(asset.path);
  topics.insert({AssetTopic(key), ContentTopic(key), NeedsTopic(key), GuidTopic(asset.guid)});
}

// All that other links can see of one.
std::string Outline(const Linked& linked) {
  std::string outline = Serialize(linked.delta.keep_as_stale, linked.exports);
  for (const LinkedAsset& asset : linked.delta.assets)
    outline += Serialize(asset.content, asset.guid, asset.exports);
  return outline;
}

}  // namespace

void OutputsView::Add(OutputSource output) {
  const std::string path = output.record.path;
  by_name_[output.record.name.str()] = by_guid_[output.record.identity.guid] = path;
  own_topics_.insert(SourceTopic(path));
  outputs_.emplace(path, std::move(output));
}

const OutputSource* OutputsView::Find(const std::string& path) const {
  const auto found = outputs_.find(path);
  return found == outputs_.end() ? nullptr : &found->second;
}

std::set<Topic> OutputsView::Commit(const std::string& path, Linked linked) {
  std::optional<Linked>& held = outputs_.at(path).linked;
  const bool is_same = held && Outline(*held) == Outline(linked);
  std::set<Topic> changed = {SourceTopic(path)};
  if (held) {
    for (const LinkedAsset& asset : held->delta.assets) {
      AddTopics(asset, changed);
      assets_.erase(AssetKey::Of(asset.path));
      keys_.erase(asset.guid);
    }
    for (const ImageUseRecord& use : held->uses.value_or(std::set<ImageUseRecord>()))
      uses_[use.image].erase(path);
  }
  const Linked& now = held.emplace(std::move(linked));
  for (const LinkedAsset& asset : now.delta.assets) {
    AddTopics(asset, changed);
    const AssetKey key = keys_[asset.guid] = AssetKey::Of(asset.path);
    assets_[key] = {{.key = key,
                     .path = asset.path,
                     .type = asset.type,
                     .guid = asset.guid,
                     .source = path,
                     .is_main = asset.is_main,
                     .exports = asset.exports},
                    &asset.descriptor};
  }
  for (const ImageUseRecord& use : now.uses.value_or(std::set<ImageUseRecord>()))
    uses_[use.image][path].push_back(use);
  own_topics_.insert(changed.begin(), changed.end());
  return is_same ? std::set<Topic>() : changed;
}

std::map<TextureUsage, uint8_t> OutputsView::UsagesOf(const std::string& image) const {
  std::map<TextureUsage, uint8_t> usages;
  const auto found = uses_.find(image);
  if (found == uses_.end()) return usages;
  for (const auto& [user, uses] : found->second) {
    for (const ImageUseRecord& use : uses)
      usages[use.usage] = std::max(usages[use.usage], use.alpha_threshold);
  }
  return usages;
}

std::optional<SourceKind> OutputsView::Classify(const std::string& path) const {
  const OutputSource* output = Find(path);
  if (output == nullptr) return project_.Classify(path);
  const std::string& name = output->record.name.str();
  return SourceKind{output->kind, output->record.settings,
                    project_.Classify(owner_).value_or(SourceKind{}).folder, WithoutExtension(name),
                    Extension(name)};
}

std::optional<SourceSummary> OutputsView::FindSource(const std::string& path) const {
  const OutputSource* output = Find(path);
  if (output == nullptr) return project_.FindSource(path);
  const SourceRecord& record = output->record;
  return SourceSummary{path,        record.state, record.importer,      record.settings,
                       record.hash, false,        record.identity.guid, record.name};
}

std::optional<SourceSummary> OutputsView::SourceNamed(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? project_.SourceNamed(name) : FindSource(found->second);
}

std::vector<std::string> OutputsView::SourcesBelow(const std::string& folder) const {
  std::vector<std::string> paths = project_.SourcesBelow(folder);
  for (const auto& [name, path] : by_name_) {
    if (IsWithin(name, folder) && path != owner_) paths.push_back(path);
  }
  return paths;
}

std::vector<std::string> OutputsView::HoldersOf(Guid guid) const {
  const auto found = by_guid_.find(guid);
  return found == by_guid_.end() ? project_.HoldersOf(guid) : std::vector{found->second};
}

LinkSummary OutputsView::LastLinkOf(const std::string& source) const {
  const OutputSource* output = Find(source);
  if (output == nullptr) return source == owner_ ? LinkSummary{} : project_.LastLinkOf(source);
  return output->linked ? LinkSummary{output->linked->delta.keep_as_stale, output->linked->exports}
                        : LinkSummary{};
}

bool OutputsView::HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const {
  return UsagesOf(image).contains(usage) || project_.HasUserThatDoesNotFail(image, usage);
}

std::optional<AssetRecord> OutputsView::UnlessOwn(std::optional<AssetRecord> asset) const {
  return asset && asset->source == owner_ ? std::nullopt : std::move(asset);
}

std::optional<AssetRecord> OutputsView::FindAsset(const AssetKey& key) const {
  const auto found = assets_.find(key);
  return found == assets_.end() ? UnlessOwn(project_.FindAsset(key)) : found->second.record;
}

std::optional<AssetRecord> OutputsView::FindAsset(Guid guid) const {
  const auto found = keys_.find(guid);
  return found == keys_.end() ? UnlessOwn(project_.FindAsset(guid)) : FindAsset(found->second);
}

std::string OutputsView::DescriptorOf(const AssetKey& key) const {
  const auto found = assets_.find(key);
  return found == assets_.end() ? project_.DescriptorOf(key) : *found->second.descriptor;
}

// One that leads to nothing gives a path that no asset has, so that it is reported as missing.
std::string OutputsView::VirtualPathOf(const OutputSource& from,
                                       const std::string& relative) const {
  const std::optional<std::string> sibling = from.file.Sibling(relative);
  if (const auto* other = sibling ? Find(OutputPath(owner_, {from.file.all, *sibling})) : nullptr)
    return other->record.name.str();
  const std::string path = NormalizePath(JoinPath(DirName(from.file.Place()), relative));
  looked_up_.insert({SourceTopic(path), FileNameTopic(path)});
  const std::optional<SourceSummary> source = FindSource(path);
  if (source && source->present() && !source->name.empty()) {
    looked_up_.insert(NameTopic(source->name.str()));
    return source->name.str();
  }
  // It may be a cooked name, such as that of a mesh in another output.
  const VirtualPath& own = from.record.name;
  return NormalizePath(
      JoinPath(DirName((from.part.empty() ? PartPath(own, "any") : own).str()), relative));
}

absl::StatusOr<std::string> OutputsView::ReadDocument(const std::string& path) const {
  const OutputSource* output = Find(path);
  if (output == nullptr) return project_.ReadDocument(path);
  std::optional<std::string> bytes = ReadBlob(output->file.blob());
  if (!bytes) return absl::DataLossError("what its command made is missing from the store");
  if (!output->kind->rename) return *std::move(bytes);
  const auto whole = [&](const std::string& written) -> std::optional<std::string> {
    if (written.empty() || written.starts_with('/') || Guid::Parse(written)) return std::nullopt;
    return VirtualPathOf(*output, written);
  };
  return output->kind->rename(*bytes, whole).value_or(*bytes);
}

}  // namespace content
