#include "cooker/kinds/document/asking_lookup.h"

#include "base/status.h"
#include "cooker/contract/names.h"
#include "cooker/scene/prototype_model.h"

namespace content {
namespace {

AssetKey KeyOf(const Target& target) { return target.handle.value_or(AssetHandle{}).key; }

template <class T>
T Decode(std::string_view answer) {
  std::optional<T> value = Deserialize<T>(answer);
  CHECK(value.has_value());
  return *std::move(value);
}

}  // namespace

template <class T>
T AskingLookup::Ask(Question question, const auto&... arguments) {
  const auto [entry, is_new] = answers_.try_emplace(Serialize(question, arguments...));
  if (is_new) entry->second = ask_(entry->first);
  return Decode<T>(entry->second);
}

EvaluatedSource AskingLookup::Self() { return Ask<EvaluatedSource>(Question::kSelf); }

Target AskingLookup::Find(const std::string& reference) {
  return Ask<Target>(Question::kFind, reference);
}

Target AskingLookup::FindTexture(const std::string& reference, std::optional<TextureUsage> usage,
                                 float alpha_cutoff) {
  return Ask<Target>(Question::kFindTexture, reference, usage, alpha_cutoff);
}

std::optional<AuthoredFile> AskingLookup::ReadAuthored(const std::string& reference,
                                                       DocumentKind kind) {
  auto found = Decode<std::optional<OtherDocument>>(
      ask_(Serialize(Question::kReadDocument, reference, kind)));
  if (!found) return std::nullopt;
  const OtherDocument& document = documents_.emplace_back(*std::move(found));
  return AuthoredFile{document.path, document.guid, document.bytes};
}

std::vector<AssetHandle> AskingLookup::MaterialsOf(const Target& mesh) {
  return Ask<std::vector<AssetHandle>>(Question::kMaterialsOf, KeyOf(mesh));
}

// An asset that has changed or gone since it was found reads as empty, and the link is made again.
Material AskingLookup::ReadMaterial(const Target& material) {
  return DecodeMaterial(ask_(Serialize(Question::kDescriptor, KeyOf(material))))
      .value_or(Material{});
}

Scene AskingLookup::ReadModel(const Target& model) {
  const absl::StatusOr<Model> nodes =
      DecodeModel(ask_(Serialize(Question::kDescriptor, KeyOf(model))));
  absl::StatusOr<ModelNodes> companion = DecodeModelNodes(ask_(Serialize(
      Question::kDescriptor, AssetKey::Of(CompanionPath(VirtualPath::Trusted(model.path))))));
  if (!nodes.ok() || !companion.ok() || companion->nodes.size() != nodes->nodes.size()) return {};
  return JoinModel(*nodes, *std::move(companion),
                   AddedNodeGuid(Ask<Guid>(Question::kGuidOf, KeyOf(model)), 0));
}

std::vector<std::string> AskingLookup::WayBackFrom(const Target& target) {
  return Ask<std::vector<std::string>>(Question::kWayBack, KeyOf(target));
}

AssetHandle AskingLookup::StandIn(AssetType type) {
  return Ask<AssetHandle>(Question::kStandIn, type);
}

}  // namespace content
