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

std::string AskingLookup::Take(const std::string& question) {
  auto known = answers_.extract(question);
  return known ? std::move(known.mapped()) : ask_(question);
}

bool AskingLookup::Expect(const std::set<std::string>& instanced,
                          const std::set<std::string>& others) {
  constexpr size_t kMostAtOnce = 256;
  std::array<std::vector<std::string>, 2> lists;
  bool must_wait = false;
  const auto ask = [&] {
    auto ahead = Decode<AnswersAhead>(ask_(Serialize(Question::kAhead, lists[0], lists[1])));
    for (auto& [question, answer] : ahead.by_question)
      answers_.emplace(question, std::move(answer));
    must_wait = ahead.must_wait;
    lists = {};
  };
  for (size_t list = 0; list < lists.size(); ++list) {
    for (const std::string& reference : list == 0 ? instanced : others) {
      if (!answers_.contains(Serialize(Question::kFind, reference)))
        lists[list].push_back(reference);
      if (lists[list].size() == kMostAtOnce) ask();
    }
  }
  if (!lists[0].empty() || !lists[1].empty()) ask();
  return !must_wait;
}

EvaluatedSource AskingLookup::Self() { return Ask<EvaluatedSource>(Question::kSelf); }

Target AskingLookup::Find(const std::string& reference) {
  return Ask<Target>(Question::kFind, reference);
}

Target AskingLookup::FindTexture(const std::string& reference, std::optional<TextureUsage> usage,
                                 uint8_t alpha_threshold) {
  return Ask<Target>(Question::kFindTexture, reference, usage, alpha_threshold);
}

std::optional<AuthoredFile> AskingLookup::ReadAuthored(const std::string& reference,
                                                       DocumentKind kind) {
  auto found = Decode<std::optional<OtherDocument>>(
      Take(Serialize(Question::kReadDocument, reference, kind)));
  if (!found) return std::nullopt;
  const OtherDocument& document = documents_.emplace_back(*std::move(found));
  return AuthoredFile{document.path, document.guid, document.bytes};
}

std::vector<AssetHandle> AskingLookup::MaterialsOf(const Target& mesh) {
  return Ask<std::vector<AssetHandle>>(Question::kMaterialsOf, KeyOf(mesh));
}

// An asset that has changed or gone since it was found reads as empty, and the link is made again.
Material AskingLookup::ReadMaterial(const Target& material) {
  return DecodeMaterial(Take(Serialize(Question::kDescriptor, KeyOf(material))))
      .value_or(Material{});
}

Scene AskingLookup::ReadModel(const Target& model) {
  const absl::StatusOr<Model> nodes =
      DecodeModel(Take(Serialize(Question::kDescriptor, KeyOf(model))));
  absl::StatusOr<ModelNodes> companion = DecodeModelNodes(Take(Serialize(
      Question::kDescriptor, AssetKey::Of(CompanionPath(VirtualPath::Trusted(model.path))))));
  if (!nodes.ok() || !companion.ok() || companion->nodes.size() != nodes->nodes.size()) return {};
  return JoinModel(*nodes, *std::move(companion), AddedNodeGuid(model.guid, 0));
}

GuidsByName AskingLookup::GoneNodesOf(const Target& model) {
  return Ask<GuidsByName>(Question::kGoneNodesOf, KeyOf(model));
}

std::vector<std::string> AskingLookup::WayBackFrom(const Target& target) {
  return Ask<std::vector<std::string>>(Question::kWayBack, KeyOf(target));
}

AssetHandle AskingLookup::StandIn(AssetType type) {
  return Ask<AssetHandle>(Question::kStandIn, type);
}

}  // namespace content
