// Scenes, prototypes, materials and data; and what commands tell us. The input is up to four files
// with a form feed between them. A reference that ends in a digit below 4 is to that file.

#include <cstdint>
#include <string_view>

#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/command_output.h"
#include "cooker/scene/authored_material.h"
#include "cooker/scene/game_json.h"
#include "cooker/scene/prototype_model.h"
#include "cooker/scene/rewrite.h"

namespace content {
namespace {

class FilesLookup : public Lookup {
 public:
  explicit FilesLookup(std::string_view input) : files_(Split(input, '\f')) {}

  Target Find(const std::string& reference) override {
    constexpr AssetType kTypes[] = {AssetType::kModel, AssetType::kMaterialTemplate,
                                    AssetType::kMesh, AssetType::kTexture};
    if (reference.empty() || reference.back() > 'z') return {};
    return {
        Target::State::kFound,
        AssetHandle{AssetKey::Of(VirtualPath::Trusted(reference)), kTypes[reference.back() & 3]},
        reference};
  }
  Target FindTexture(const std::string& reference, std::optional<TextureUsage> /*usage*/,
                     uint8_t /*alpha_threshold*/) override {
    return Find(reference);
  }

  std::optional<AuthoredFile> ReadAuthored(const std::string& reference,
                                           DocumentKind /*kind*/) override {
    const size_t index = reference.empty() ? 4 : reference.back() - '0';
    if (index >= std::min<size_t>(files_.size(), 4)) return std::nullopt;
    return AuthoredFile{Cat(index), Guid{index + 1}, files_[index]};
  }

  std::vector<AssetHandle> MaterialsOf(const Target& /*mesh*/) override {
    return {StandIn(AssetType::kMaterialTemplate)};
  }
  Material ReadMaterial(const Target& /*material*/) override { return {}; }
  Scene ReadModel(const Target& /*model*/) override {
    return {.nodes = {{}, {0}}, .details = {{"a", Guid{1}}, {"b", Guid{2}}}};
  }
  std::map<std::string, Guid> GoneNodesOf(const Target& /*model*/) override {
    return {{"Lid", Guid{1}}};
  }
  std::vector<std::string> WayBackFrom(const Target& /*target*/) override { return {}; }
  AssetHandle StandIn(AssetType type) override {
    return {AssetKey::Of(VirtualPath::Trusted("/C/none")), type};
  }

 private:
  std::vector<std::string_view> files_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  FilesLookup lookup(input);
  const AuthoredFile file = lookup.ReadAuthored("0", DocumentKind::kScene).value_or(AuthoredFile{});
  if (const Cooked<Scene> scene = Flatten(file, DocumentKind::kScene, lookup); !scene.failed)
    CHECK(DecodeScene(EncodeScene(scene.value)).ok());
  if (const Cooked<Scene> prototype = Flatten(file, DocumentKind::kPrototype, lookup);
      !prototype.failed) {
    const auto [model, companion] = SplitIntoModel(prototype.value, Guid{9});
    CHECK(DecodeModel(EncodeModel(model)).ok() &&
          DecodeModelNodes(EncodeModelNodes(companion)).ok());
  }
  if (const Cooked<Material> material = CookMaterial(file, lookup); !material.failed)
    CHECK(DecodeMaterial(EncodeMaterial(material.value)).ok());
  if (const Cooked<DataAsset> cooked = CookData(file.bytes, lookup); !cooked.failed)
    CHECK(ParseJson(cooked.value.json).ok() && DecodeDataAsset(EncodeDataAsset(cooked.value)).ok());
  const auto moved = RewriteReferences(DocumentKind::kScene, file.bytes,
                                       [](const std::string& path) { return path + "x"; });
  if (moved) CHECK(ParseJson(DecodeText(*moved)).ok());
  ParseDepfile(input, [](const std::string& path) { return path.size() == 7; });
  ParseMessages(input, Severity::kError);
  return 0;
}

}  // namespace content
