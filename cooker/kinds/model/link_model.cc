#include "cooker/kinds/model/link_model.h"

#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/mesh/part_names.h"
#include "cooker/kinds/document/asking_lookup.h"
#include "cooker/kinds/document/link_answers.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/find_image.h"
#include "cooker/link/link_products.h"
#include "cooker/link/reference_finder.h"
#include "cooker/scene/game_json.h"

namespace content {
namespace {

// The texture of the image source that the model means, if that is in the root.
std::optional<VirtualPath> FindExternalTexture(LinkContext& link, const ImageUse& use) {
  const std::optional<std::string> image = FindImage(link, use.path);
  if (!image) return std::nullopt;
  link.Use({*image, use.usage, use.alpha_threshold});
  const TexturePaths textures = TexturesOf(link, *image);
  if (const auto found = textures.find(use.usage); found != textures.end()) {
    const std::optional<AssetRecord> asset = link.FindAsset(AssetKey::Of(found->second));
    if (asset && !asset->orphan) return found->second;
  }
  link.WaitFor(*image);
  return std::nullopt;
}

std::optional<VirtualPath> AddEmbeddedTexture(LinkContext& link, const std::string& part,
                                              const JobOutcome& image) {
  if (!link.Succeeded(image, Cat("in the embedded image ", WithoutExtension(part), ": ")))
    return std::nullopt;
  VirtualPath path = PartPath(link.source().name, part);
  link.Add(path, link.source().identity.parts.at(part), image.result.products[0].descriptor,
           image.result);
  return path;
}

// One rule serves a whole folder, so a name that this model does not have is no fault.
std::map<std::string, AssetHandle> BindMaterials(LinkContext& link) {
  std::map<std::string, AssetHandle> bound;
  ReferenceFinder finder(link);
  for (const auto& [name, reference] : link.settings().References("materials")) {
    const std::string part = PartNames().Claim({{name, "Material", ".mat"}})[0].file;
    if (!link.source().identity.parts.contains(part)) continue;
    Target target = finder.Find(reference);
    if (auto fault = CheckTarget(reference, AssetType::kMaterialTemplate, target)) {
      fault->message.insert(0, Cat("in the setting materials, for ", name, ": "));
      link.Report(*std::move(fault));
    }
    bound[part] = target.handle ? *target.handle : link.StandIn(AssetType::kMaterialTemplate);
  }
  return bound;
}

}  // namespace

void LinkModel(LinkContext& link) {
  const JobOutcome* outcome = link.Import(link.kind(), link.settings());
  if (outcome == nullptr) return;
  if (!link.Succeeded(*outcome)) return link.Fail();
  const JobResult& result = outcome->result;

  ProductBindings bindings{std::vector<std::optional<VirtualPath>>(result.images.size())};
  std::vector<PartIdentity> parts = PartsOf(result);
  std::map<size_t, const JobOutcome*> embedded;
  for (size_t i = 0; i < result.images.size(); ++i) {
    const ImageUse& use = result.images[i];
    if (!use.path.empty()) {
      bindings.textures[i] = FindExternalTexture(link, use);
      continue;
    }
    parts.push_back(use.part);
    embedded[i] = link.Import(*link.kinds().Named(kImageKind),
                              TextureJobSettings(link.settings(), use.usage, use.alpha_threshold),
                              result.embedded[use.embedded]);
  }
  if (link.waiting()) return;

  link.Identify(parts, result.nodes);
  for (const auto& [i, image] : embedded)
    bindings.textures[i] = AddEmbeddedTexture(link, result.images[i].part.name, *image);
  bindings.replaced = BindMaterials(link);
  LinkAnswers answers(link);
  AskingLookup lookup([&](std::string_view question) { return answers.To(question); });
  bindings.edit_nodes = [&](ModelNodes& companion) {
    for (Diagnostic& diagnostic : ResolveImportedExtras(companion, lookup))
      link.Report(std::move(diagnostic));
  };
  LinkProducts(link, result, bindings);
}

}  // namespace content
