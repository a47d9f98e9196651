#include "cooker/link/link_products.h"

#include "cooker/contract/names.h"
#include "cooker/link/reference_finder.h"
#include "format/animation.h"
#include "format/compressed_clip.h"
#include "format/descriptor.h"
#include "format/model.h"

namespace content {
namespace {

class ProductLinker {
 public:
  ProductLinker(LinkContext& link, const JobResult& result, const ProductBindings& bindings)
      : link_(link),
        identity_(link.source().identity),
        result_(result),
        bindings_(bindings),
        finder_(link) {}

  void Add(const Product& product) {
    if (bindings_.left_out.contains(product.part.name)) return;
    const VirtualPath path = PathOf(product.part.name);
    const Guid guid =
        product.part.name.empty() ? identity_.guid : identity_.parts.at(product.part.name);
    std::vector<AssetHandle> materials = product.materials;
    for (AssetHandle& material : materials) material = HandleOf(material, false);
    std::string exports = materials.empty() ? "" : Serialize(materials);
    if (!product.companion.empty() && !identity_.gone_nodes.empty())
      exports = Serialize(identity_.gone_nodes);
    link_.Add(path, guid, WithNodeGuids(WithKeys(product.descriptor)), result_, std::move(exports));
    if (product.companion.empty()) return;
    ModelNodes companion = *DecodeModelNodes(WithKeys(product.companion));
    for (size_t i = 0; i < companion.nodes.size(); ++i) Identify(companion.nodes[i].guid, guid, i);
    if (bindings_.edit_nodes) bindings_.edit_nodes(companion);
    link_.Add(CompanionPath(path), DerivedGuid(guid, "nodes"), EncodeModelNodes(companion));
  }

 private:
  VirtualPath PathOf(const std::string& part) const {
    if (part.empty()) return link_.source().name;
    const auto other = bindings_.path_names.find(part);
    return PartPath(link_.source().name,
                    other == bindings_.path_names.end() ? part : other->second);
  }

  // A fault here does not fail the source, so that whether it fails depends only on files.
  AssetHandle Follow(const std::string& reference, AssetType wanted, bool weak) {
    Target target = finder_.Find(reference);
    // A raw handle takes an asset of any type.
    if (wanted == AssetType::kRaw) wanted = AssetType::kNone;
    if (const auto fault = CheckTarget(reference, wanted, target)) link_.Report(*fault);
    if (!target.handle) return link_.StandIn(wanted);
    if (!weak && target.state == Target::State::kFound) {
      if (const auto way = finder_.WayBackFrom(target.handle->key); !way.empty())
        link_.Report(ReferenceCycle(way));
    }
    return *target.handle;
  }

  AssetHandle HandleOf(const AssetHandle& symbolic, bool weak) {
    const Symbol symbol = Symbol::FromKey(symbolic.key);
    switch (symbol.kind) {
      case Symbol::Kind::kReference:
        return Follow(result_.references[symbol.index], symbolic.type, weak);
      case Symbol::Kind::kImage:
        if (symbol.index >= bindings_.textures.size() || !bindings_.textures[symbol.index])
          return link_.StandIn(AssetType::kTexture);
        return {AssetKey::Of(*bindings_.textures[symbol.index]), symbolic.type};
      case Symbol::Kind::kProduct:
        break;
    }
    const std::string& part = result_.products[symbol.index].part.name;
    const auto replaced = bindings_.replaced.find(part);
    return replaced != bindings_.replaced.end()
               ? replaced->second
               : AssetHandle{AssetKey::Of(PathOf(part)), symbolic.type};
  }

  std::string WithKeys(const std::string& descriptor) {
    References references = *ReadReferences(descriptor);
    const std::set<uint32_t> weak(references.weak.begin(), references.weak.end());
    for (uint32_t i = 0; i < references.handles.size(); ++i)
      references.handles[i] = HandleOf(references.handles[i], weak.contains(i));
    return ReplaceReferences(descriptor, references);
  }

  void Identify(Guid& node, Guid owner, size_t position) const {
    const auto given = bindings_.node_guids.find(node.value - 1);
    node = node.empty() ? AddedNodeGuid(owner, position)
           : given != bindings_.node_guids.end()
               ? given->second
               : identity_.nodes.at(result_.nodes.at(node.value - 1).name);
  }

  std::string WithNodeGuids(std::string descriptor) const {
    const AssetType type = DecodeBlob(descriptor)->type;
    if (type == AssetType::kSkeleton) {
      Skeleton skeleton = *DecodeSkeleton(descriptor);
      for (Joint& joint : skeleton.joints) Identify(joint.node, identity_.guid, 0);
      return EncodeSkeleton(skeleton);
    }
    const auto identified = [&](auto clip) {
      for (ClipChannel& channel : clip.channels) Identify(channel.node, identity_.guid, 0);
      return clip;
    };
    if (type == AssetType::kClip) return EncodeClip(identified(*DecodeClip(descriptor)));
    if (type != AssetType::kCompressedClip) return descriptor;
    return EncodeCompressedClip(identified(*DecodeCompressedClip(descriptor)));
  }

  LinkContext& link_;
  const Identity& identity_;
  const JobResult& result_;
  const ProductBindings& bindings_;
  ReferenceFinder finder_;
};

}  // namespace

std::vector<PartIdentity> PartsOf(const JobResult& result) {
  std::vector<PartIdentity> parts;
  for (size_t i = 1; i < result.products.size(); ++i) parts.push_back(result.products[i].part);
  return parts;
}

void LinkProducts(LinkContext& link, const JobResult& result, const ProductBindings& bindings) {
  ProductLinker linker(link, result, bindings);
  for (const Product& product : result.products) linker.Add(product);
}

void LinkOutcome(LinkContext& link, const JobOutcome& outcome) {
  if (!link.Succeeded(outcome)) return link.Fail();
  link.Identify(PartsOf(outcome.result), outcome.result.nodes);
  LinkProducts(link, outcome.result);
}

void LinkImport(LinkContext& link) {
  if (const JobOutcome* outcome = link.Import(link.kind(), link.settings()))
    LinkOutcome(link, *outcome);
}

}  // namespace content
