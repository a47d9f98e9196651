#include "cooker/link/memory_view.h"

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"

namespace content {

SourceRecord& MemoryView::AddSource(const std::string& path, std::string bytes) {
  const SourceKind kind = Classify(path).value_or(SourceKind{});
  CHECK(kind.kind != nullptr);
  SourceRecord& source = sources_[path];
  source.path = path;
  source.state = SourceState::kPresent;
  source.importer = kind.kind->name;
  source.hash = HashBytes(bytes);
  source.identity.guid = Guid{HashBytes64(path)};
  source.name = VirtualPath::Trusted(kind.plain_name());
  bytes_[path] = std::move(bytes);
  return source;
}

SourceFacts MemoryView::FactsOf(const std::string& path) const {
  SourceFacts facts{sources_.at(path), "desktop", sources_.at(path).settings};
  for (const auto& [user, link] : links_) {
    for (const ImageUseRecord& use : link.uses.value_or(std::set<ImageUseRecord>())) {
      if (use.image == path) facts.usages[use.usage] = use.alpha_threshold;
    }
  }
  return facts;
}

JobOutcome MemoryView::Run(const Job& job, const std::string& path) const {
  const ImportResult made =
      kinds_.Named(job.importer)
          ->import({bytes_.at(path)}, Settings(kinds_.settings(), job.settings))
          .value();
  JobOutcome outcome{.job = job,
                     .result = {.products = made.products,
                                .images = made.images,
                                .nodes = made.nodes,
                                .references = made.references,
                                .diagnostics = made.diagnostics}};
  for (const Payload& payload : made.payloads) outcome.result.payloads.push_back({payload.row});
  return outcome;
}

Linked MemoryView::LinkFully(const std::string& path) {
  SourceFacts facts = FactsOf(path);
  LinkResult result = Link(facts, *this);
  for (; std::holds_alternative<Needs>(result); result = Link(facts, *this)) {
    const Needs& needs = std::get<Needs>(result);
    for (const auto& [key, job] : needs.jobs)
      facts.outcomes[key] = std::make_shared<const JobOutcome>(Run(job, path));
    facts.not_coming.insert(needs.sources.begin(), needs.sources.end());
  }
  const Linked& linked = links_[path] = std::get<Linked>(std::move(result));
  sources_[path] = linked.source;
  for (const LinkedAsset& asset : linked.delta.assets) {
    const AssetKey key = AssetKey::Of(asset.path);
    assets_[key] = {{.key = key,
                     .path = asset.path,
                     .type = asset.type,
                     .guid = asset.guid,
                     .source = path,
                     .is_main = asset.is_main,
                     .exports = asset.exports},
                    asset.descriptor};
  }
  return linked;
}

std::optional<SourceKind> MemoryView::Classify(const std::string& path) const {
  const Kind* kind = kinds_.ForExtensionOf(path);
  if (kind == nullptr) return std::nullopt;
  return SourceKind{
      .kind = kind,
      .stem = "/Content" + WithoutExtension(path).substr(path.find('/')),
      .extension = kind->cooked_extension.empty() ? Extension(path) : kind->cooked_extension};
}

std::optional<SourceSummary> MemoryView::FindSource(const std::string& path) const {
  if (!sources_.contains(path)) return std::nullopt;
  const SourceRecord& source = sources_.at(path);
  return SourceSummary{path,        source.state,    source.importer,      source.settings,
                       source.hash, source.own_guid, source.identity.guid, source.name};
}

std::vector<std::string> MemoryView::SourcesWhere(
    const std::function<bool(const SourceRecord&)>& holds) const {
  std::vector<std::string> paths;
  for (const auto& [path, source] : sources_) {
    if (holds(source)) paths.push_back(path);
  }
  return paths;
}

std::optional<SourceSummary> MemoryView::SourceNamed(const std::string& name) const {
  const auto paths =
      SourcesWhere([&](const SourceRecord& source) { return source.name.str() == name; });
  return paths.empty() ? std::nullopt : FindSource(paths[0]);
}

std::vector<std::string> MemoryView::SourcesWithFileName(const std::string& folded) const {
  return SourcesWhere(
      [&](const SourceRecord& source) { return FoldCase(BaseName(source.path)) == folded; });
}

std::vector<std::string> MemoryView::SourcesBelow(const std::string& /*folder*/) const {
  std::vector<std::string> paths;
  paths.reserve(sources_.size());
  for (const auto& [path, source] : sources_) paths.push_back(path);
  return paths;
}

std::vector<std::string> MemoryView::HoldersOf(Guid guid) const {
  return SourcesWhere(
      [&](const SourceRecord& source) { return AssetGuids(source.identity).contains(guid); });
}

LinkSummary MemoryView::LastLinkOf(const std::string& source) const {
  const auto found = links_.find(source);
  if (found == links_.end()) return {};
  return {found->second.delta.keep_as_stale, found->second.exports};
}

bool MemoryView::HasUserThatDoesNotFail(const std::string& image, TextureUsage usage) const {
  return FactsOf(image).usages.contains(usage);
}

std::optional<AssetRecord> MemoryView::FindAsset(const AssetKey& key) const {
  return assets_.contains(key) ? std::optional(assets_.at(key).first) : std::nullopt;
}

std::optional<AssetRecord> MemoryView::FindAsset(Guid guid) const {
  for (const auto& [key, asset] : assets_) {
    if (asset.first.guid == guid) return asset.first;
  }
  return std::nullopt;
}

std::string MemoryView::DescriptorOf(const AssetKey& key) const {
  return assets_.contains(key) ? assets_.at(key).second : "";
}

}  // namespace content
