#include <map>
#include <set>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/mesh/part_names.h"
#include "cooker/importers/registry.h"
#include "cooker/link/find_image.h"
#include "cooker/link/source_link.h"
#include "cooker/project/names.h"
#include "cooker/scene/game_json.h"
#include "cooker/scene/resolver.h"
#include "format/animation.h"
#include "format/descriptor.h"

namespace content {
namespace {

class ModelLinker {
 public:
  ModelLinker(SourceLink& link, const JobResult& result)
      : link_(link), source_(link.source), result_(result), textures_(result.images.size()) {}

  void Link() {
    FindExternalTextures();
    std::map<size_t, const JobOutcome*> embedded;
    for (size_t i = 0; i < result_.images.size(); ++i) {
      const ImageUse& use = result_.images[i];
      if (use.path.empty())
        embedded[i] = link_.Demand(*ImporterNamed(kImageImporter),
                                   link_.settings.ForTexture(use.usage, use.alpha_threshold),
                                   result_.embedded[use.embedded]);
    }
    if (link_.output.waiting) return;

    std::vector<PartIdentity> parts;
    for (size_t i = 1; i < result_.products.size(); ++i) parts.push_back(result_.products[i].part);
    for (const auto& [i, image] : embedded) parts.push_back(result_.images[i].part);
    link_.Identify(parts, result_.nodes);

    for (const auto& [i, image] : embedded) {
      const std::string& name = result_.images[i].part.name;
      if (!link_.Succeeded(*image, Cat("in the embedded image ", WithoutExtension(name), ": ")))
        continue;
      textures_[i] = PathOf(name);
      link_.Add(PathOf(name), source_.identity.parts[name], image->result.products[0].descriptor,
                image->result);
    }
    BindMaterials();
    for (const Product& product : result_.products) AddProduct(product);
  }

 private:
  VirtualPath PathOf(const std::string& part) const {
    return part.empty() ? source_.name : PartPath(source_.name, part);
  }

  // The texture that an image source has in the root for that usage.
  std::optional<VirtualPath> TextureOf(const ImageUseRecord& use) const {
    const Exports exports = link_.world.links.Find(use.image).value_or(LinkRecord{}).exports;
    const auto found = exports.textures.find(use.usage);
    if (found == exports.textures.end() || !link_.world.root.Find(AssetKey::Of(found->second)))
      return std::nullopt;
    return found->second;
  }

  void FindExternalTextures() {
    std::map<size_t, ImageUseRecord> found;
    std::set<ImageUseRecord> uses;
    for (size_t i = 0; i < result_.images.size(); ++i) {
      const ImageUse& use = result_.images[i];
      if (use.path.empty()) continue;
      if (const auto image = FindImage(link_.world.project, link_.world.sources, source_.path,
                                       use.path, link_.output))
        uses.insert(found[i] = {*image, use.usage, use.alpha_threshold});
    }
    link_.context.SetUses(uses);
    for (const auto& [i, use] : found) {
      textures_[i] = TextureOf(use);
      if (!textures_[i] && link_.context.WaitFor(use.image)) link_.output.waiting = true;
    }
  }

  // One rule serves a whole folder, so a name that this model does not have is no fault.
  void BindMaterials() {
    for (const auto& [name, reference] : link_.settings.materials) {
      const std::string part = PartNames().Claim({{name, "Material", ".mat"}})[0].file;
      if (!source_.identity.parts.contains(part)) continue;
      Problems problems;
      const Target target = Resolver(link_.lookup, problems)
                                .Find({.string = reference}, AssetType::kMaterialTemplate);
      for (const Diagnostic& found : problems.Locate(""))
        link_.Report({found.severity, found.code, "",
                      Cat("in the setting materials, for ", name, ": ", found.message)});
      bound_[part] =
          target.handle ? *target.handle : link_.lookup.StandIn(AssetType::kMaterialTemplate);
    }
  }

  AssetHandle HandleOf(const AssetHandle& symbolic) {
    const Symbol symbol = Symbol::FromKey(symbolic.key);
    if (symbol.kind == Symbol::Kind::kImage) {
      const std::optional<VirtualPath>& texture = textures_[symbol.index];
      return texture ? AssetHandle{AssetKey::Of(*texture), symbolic.type}
                     : link_.lookup.StandIn(AssetType::kTexture);
    }
    const std::string& part = result_.products[symbol.index].part.name;
    return bound_.contains(part) ? bound_[part]
                                 : AssetHandle{AssetKey::Of(PathOf(part)), symbolic.type};
  }

  std::string WithKeys(const std::string& descriptor) {
    References references = *ReadReferences(descriptor);
    for (AssetHandle& handle : references.handles) handle = HandleOf(handle);
    return ReplaceReferences(descriptor, references);
  }

  void Identify(Guid& node, Guid owner, size_t position) {
    node = node.empty() ? AddedNodeGuid(owner, position)
                        : source_.identity.nodes[result_.nodes.at(node.value - 1).name];
  }

  std::string WithNodeGuids(std::string descriptor) {
    const AssetType type = DecodeBlob(descriptor)->type;
    if (type == AssetType::kSkeleton) {
      Skeleton skeleton = *DecodeSkeleton(descriptor);
      for (Joint& joint : skeleton.joints) Identify(joint.node, source_.identity.guid, 0);
      return EncodeSkeleton(skeleton);
    }
    if (type != AssetType::kClip) return descriptor;
    Clip clip = *DecodeClip(descriptor);
    for (ClipChannel& channel : clip.channels) Identify(channel.node, source_.identity.guid, 0);
    return EncodeClip(clip);
  }

  void AddProduct(const Product& product) {
    const VirtualPath path = PathOf(product.part.name);
    const Guid guid = product.part.name.empty() ? source_.identity.guid
                                                : source_.identity.parts[product.part.name];
    link_.Add(path, guid, WithNodeGuids(WithKeys(product.descriptor)), result_);
    for (const AssetHandle& material : product.materials)
      link_.output.exports.mesh_materials[AssetKey::Of(path)].push_back(HandleOf(material));
    if (product.companion.empty()) return;
    ModelNodes companion = *DecodeModelNodes(WithKeys(product.companion));
    for (size_t i = 0; i < companion.nodes.size(); ++i) Identify(companion.nodes[i].guid, guid, i);
    for (Diagnostic& diagnostic : ResolveImportedExtras(companion, link_.lookup))
      link_.Report(std::move(diagnostic));
    link_.Add(CompanionPath(path), DerivedGuid(guid, "nodes"), EncodeModelNodes(companion));
  }

  SourceLink& link_;
  SourceRecord& source_;
  const JobResult& result_;
  std::vector<std::optional<VirtualPath>>
      textures_;  // For each image use; none if it is missing or failing.
  std::map<std::string, AssetHandle> bound_;  // Authored materials, by the part that each replaces.
};

}  // namespace

void LinkModel(const Importer& importer, SourceLink& link) {
  const JobOutcome* outcome = link.Demand(importer, link.settings.ForModel());
  if (outcome == nullptr) return;
  link.output.delta.keep_as_stale = !link.Succeeded(*outcome);
  if (!link.output.delta.keep_as_stale) ModelLinker(link, outcome->result).Link();
}

}  // namespace content
