#include "cooker/kinds/document/link_answers.h"

#include "base/text.h"
#include "cooker/kinds/document/document_kinds.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/image/texture_settings.h"
#include "cooker/link/link_outputs.h"

namespace content {
namespace {

template <class T>
T Next(ByteReader& reader) {
  T value{};
  reader(value);
  return value;
}

TextureUsage GuessUsageOf(LinkContext& link, const SourceSummary& image, const Target& texture) {
  // The defaults of the version and the profile are the same for both.
  SettingValues values = link.settings().values();
  Override(values, image.settings);
  const Settings settings(link.kinds().settings(), std::move(values));
  const TextureUsage guess = UsageByName(image.path, settings);
  const bool is_doubted = guess == TextureUsage::kNormal && settings.Flag("more_guesses");
  return is_doubted && FactsOfImage(link, texture).value_or(ImageFacts{}).is_no_normal_map
             ? TextureUsage::kColor
             : guess;
}

}  // namespace

Target LinkAnswers::FindTexture(const std::string& reference, std::optional<TextureUsage> told,
                                uint8_t alpha_threshold) {
  Target main = finder_.Find(reference);
  const std::optional<SourceSummary> image = finder_.MainOwnerOf(reference);
  if (!image || image->importer != kImageKind || told > TextureUsage::kLinear) return main;
  if (!told) told = OwnUsageOf(link_, *image);
  const TextureUsage usage = told ? *told : GuessUsageOf(link_, *image, main);
  link_.Use({image->path, usage, usage == TextureUsage::kColor ? alpha_threshold : uint8_t{0}});
  const TexturePaths textures = TexturesOf(link_, image->path);
  const auto found = textures.find(usage);
  if (found == textures.end()) link_.WaitFor(image->path);
  return found == textures.end() || main.state != Target::State::kFound
             ? main
             : finder_.FindVariant(found->second);
}

std::optional<OtherDocument> LinkAnswers::ReadExported(const SourceSummary& owner,
                                                       const std::string& reference,
                                                       DocumentKind kind) {
  if (owner.has_errors()) return std::nullopt;
  link_.WaitFor(owner.path);
  for (auto& [name, document] : Deserialize<ExportedDocuments>(link_.LastLinkOf(owner.path).exports)
                                    .value_or(ExportedDocuments())) {
    if ((name == ToNfc(reference) || Guid::Parse(reference) == document.guid) &&
        DocumentKindNamed(document.importer) == kind)
      return OtherDocument{document.path, document.guid, std::move(document.text)};
  }
  return std::nullopt;
}

std::optional<OtherDocument> LinkAnswers::ReadDocument(const std::string& reference,
                                                       DocumentKind kind) {
  if (const auto owner = finder_.OwnerOf(reference);
      owner && owner->settings.contains(kCommandSetting))
    return ReadExported(*owner, reference, kind);
  const std::optional<SourceSummary> source = finder_.MainOwnerOf(reference);
  if (!source || DocumentKindNamed(source->importer) != kind || source->has_errors())
    return std::nullopt;
  absl::StatusOr<std::string> bytes = link_.ReadDocument(source->path, source->hash);
  if (!bytes.ok()) return std::nullopt;
  return OtherDocument{source->path, source->guid, *std::move(bytes)};
}

std::vector<AssetHandle> LinkAnswers::MaterialsOf(const AssetKey& mesh) {
  // The mesh may have gone since it was found, and then the link is made again.
  std::vector<AssetHandle> materials =
      Deserialize<std::vector<AssetHandle>>(link_.FindAsset(mesh).value_or(AssetRecord{}).exports)
          .value_or(std::vector<AssetHandle>());
  for (AssetHandle& material : materials) {
    if (material.key.empty() && !std::exchange(lacks_materials_, true))
      link_.Report({Severity::kNote, "base-differs", "",
                    "the base has a mesh of this file without its model, so the default material "
                    "stands in where the node names none"});
    const std::optional<AssetHandle> now = finder_.Find(material.key.ToString()).handle;
    material = now && IsMaterial(now->type) ? *now : link_.StandIn(AssetType::kMaterialTemplate);
  }
  return materials;
}

// If a prototype comes to have its name, the asset changes too.
bool LinkAnswers::IsImportedModel(const Target& target) const {
  if (target.state != Target::State::kFound || !target.handle ||
      target.handle->type != AssetType::kModel)
    return false;
  const std::optional<SourceKind> source = link_.Classify(target.source);
  return source && source->kind->method == Kind::Method::kImport &&
         !HasManyOutputs(source->settings);
}

AnswersAhead LinkAnswers::Ahead(const std::vector<std::string>& instanced,
                                const std::vector<std::string>& others) {
  constexpr size_t kMostBytes = 1 << 20;
  AnswersAhead ahead;
  size_t bytes = 0;
  const auto answer = [&](Question question, const auto&... arguments) -> const std::string& {
    const auto [entry, is_new] = ahead.by_question.try_emplace(Serialize(question, arguments...));
    if (is_new) bytes += (entry->second = To(entry->first)).size();
    return entry->second;
  };
  for (const std::string& reference : instanced) answer(Question::kFind, reference);
  for (const std::string& reference : others) answer(Question::kFind, reference);
  ahead.must_wait = link_.waiting() && !self_.is_preview;
  for (const std::string& reference : instanced) {
    if (ahead.must_wait || bytes > kMostBytes) break;
    const Target model = finder_.Find(reference);
    if (!IsImportedModel(model)) {
      answer(Question::kReadDocument, reference, DocumentKind::kPrototype);
      continue;
    }
    ahead.by_question[Serialize(Question::kReadDocument, reference, DocumentKind::kPrototype)] =
        Serialize(std::optional<OtherDocument>());
    answer(Question::kDescriptor, model.handle->key);
    answer(Question::kDescriptor, AssetKey::Of(CompanionPath(VirtualPath::Trusted(model.path))));
  }
  return ahead;
}

std::string LinkAnswers::To(std::string_view question) {
  ByteReader reader(question);
  switch (Next<Question>(reader)) {
    case Question::kSelf:
      return Serialize(self_);
    case Question::kFind:
      return Serialize(finder_.Find(Next<std::string>(reader)));
    case Question::kFindTexture: {
      const auto reference = Next<std::string>(reader);
      const auto usage = Next<std::optional<TextureUsage>>(reader);
      return Serialize(FindTexture(reference, usage, Next<uint8_t>(reader)));
    }
    case Question::kReadDocument: {
      const auto reference = Next<std::string>(reader);
      return Serialize(ReadDocument(reference, Next<DocumentKind>(reader)));
    }
    case Question::kMaterialsOf:
      return Serialize(MaterialsOf(Next<AssetKey>(reader)));
    case Question::kDescriptor:
      return link_.DescriptorOf(Next<AssetKey>(reader));
    case Question::kGoneNodesOf:
      return Serialize(Deserialize<GuidsByName>(
                           link_.FindAsset(Next<AssetKey>(reader)).value_or(AssetRecord{}).exports)
                           .value_or(GuidsByName()));
    case Question::kWayBack:
      return Serialize(finder_.WayBackFrom(Next<AssetKey>(reader)));
    case Question::kAhead: {
      const auto instanced = Next<std::vector<std::string>>(reader);
      return Serialize(Ahead(instanced, Next<std::vector<std::string>>(reader)));
    }
    case Question::kStandIn:
      return Serialize(link_.StandIn(Next<AssetType>(reader)));
  }
  return "";
}

}  // namespace content
