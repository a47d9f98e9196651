#include "cooker/link/link_source.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/link/find_image.h"
#include "cooker/project/names.h"
#include "cooker/project/part_guids.h"
#include "format/animation.h"
#include "format/descriptor.h"
#include "format/model.h"
#include "format/model_nodes.h"

namespace content {
namespace {

// For assets that follow from another, and so need no entry in the meta.
Guid DerivedGuid(Guid owner, std::string_view role) {
  return Guid::Derive(Cat(Serialize(owner), role));
}

class SourceLinker {
 public:
  SourceLinker(const Project& project, const SourceTable& sources, LinkContext& context,
               SourceRecord& source)
      : project_(project),
        sources_(sources),
        context_(context),
        source_(source),
        settings_(Settings::Unpack(source.settings)) {}

  LinkOutput Link(const LinkTable& links) {
    output_.delta.source = source_.path;
    const Importer* importer = ImporterNamed(source_.importer);
    if (HasErrors(source_.diagnostics()) || (!source_.name.empty() && IsInTheWay())) {
      output_.delta.keep_as_stale = true;
    } else if (source_.name.empty() || importer == nullptr) {
      context_.SetUses({});
    } else if (importer->makes == Importer::Makes::kTexture) {
      LinkImage(*importer, links.UsagesOf(source_.path));
    } else {
      LinkModel(*importer);
    }
    return std::move(output_);
  }

 private:
  std::optional<SourceRecord> Named(const std::string& name) {
    output_.mentions.insert(NameTopic(name));
    return SourceNamed(sources_, name);
  }

  // A folder cannot have the name of a cooked file, or be a model's folder of parts.
  bool IsInTheWay() {
    for (std::string folder = DirName(source_.name.str()); folder.size() > 1;
         folder = DirName(folder)) {
      const std::string extension = Extension(folder);
      const std::string stem = WithoutExtension(folder);
      std::optional<SourceRecord> other;
      if (extension == ".parts") other = Named(stem + ".model");
      if (extension == ".nodes") other = Named(stem);
      if (extension == ".model" || extension == ".tex") other = Named(folder);
      if (extension == ".tex" && !other) other = Named(WithoutExtension(stem) + ".tex");
      if (!other) continue;
      Report({Severity::kError, "name-conflict", "",
              Cat("its folder ", folder, " is a name that ", other->path,
                  " cooks to; rename one of them")});
      return true;
    }
    return false;
  }

  void Report(Diagnostic diagnostic) {
    diagnostic.source = source_.path;
    output_.diagnostics.push_back(std::move(diagnostic));
  }

  // Whether the job made something. Its diagnostics become the source's.
  bool Succeeded(const JobOutcome& outcome, const std::string& prefix = "") {
    for (Diagnostic diagnostic : outcome.failure.ok()
                                     ? outcome.result.diagnostics
                                     : Diagnostics{ToDiagnostic(outcome.failure)}) {
      diagnostic.message.insert(0, prefix);
      Report(std::move(diagnostic));
    }
    return !outcome.result.products.empty();
  }

  const JobOutcome* Demand(const Importer& importer, const ImportSettings& settings,
                           const Hash128& blob = {}) {
    const JobOutcome* outcome = context_.Demand(importer, settings, blob);
    output_.waiting |= outcome == nullptr;
    return outcome;
  }

  void Add(const VirtualPath& path, Guid guid, std::string descriptor, const JobResult& result) {
    LinkedAsset asset{path, guid, path == source_.name, std::move(descriptor)};
    const References references = *ReadReferences(asset.descriptor);
    for (const RowId& row : references.rows)
      asset.payloads.push_back({result.id, result.payloads[row.index]});
    output_.delta.assets.push_back(std::move(asset));
  }

  void Identify(const std::vector<PartIdentity>& parts, const std::vector<PartIdentity>& nodes) {
    const NewGuid new_guid = GuidMaker(source_, sources_);
    Identity& identity = source_.identity;
    if (identity.guid.empty()) identity.guid = new_guid("");
    identity.parts = MatchParts(parts, false, identity.parts, source_.seen_parts, new_guid);
    identity.nodes = MatchParts(nodes, true, identity.nodes, source_.seen_nodes, new_guid);
  }

  void LinkImage(const Importer& importer, std::set<TextureUsage> usages) {
    const TextureUsage main =
        settings_.usage.value_or(usages.empty() ? GuessUsage(source_.path) : *usages.begin());
    usages.insert(main);
    std::map<TextureUsage, const JobOutcome*> outcomes;
    for (const TextureUsage usage : usages)
      outcomes[usage] = Demand(importer, settings_.ForTexture(usage));
    if (output_.waiting) return;
    for (const auto& [usage, outcome] : outcomes)
      output_.delta.keep_as_stale |= !Succeeded(*outcome);
    if (output_.delta.keep_as_stale) return;

    context_.SetUses({});
    Identify({}, {});
    for (const auto& [usage, outcome] : outcomes) {
      const VirtualPath& path = output_.exports[usage] =
          usage == main ? source_.name : VariantPath(usage);
      Add(path,
          usage == main ? source_.identity.guid
                        : DerivedGuid(source_.identity.guid, UsageName(usage)),
          outcome->result.products[0].descriptor, outcome->result);
    }
  }

  // X.normal.tex, unless that is the name of a source such as X.normal.png.
  VirtualPath VariantPath(TextureUsage usage) {
    for (int number = 1;; ++number) {
      const std::string name = Cat(WithoutExtension(source_.name.str()), ".", UsageName(usage),
                                   number == 1 ? "" : Cat(number), ".tex");
      if (!Named(name)) return VirtualPath::Trusted(name);
    }
  }

  void LinkModel(const Importer& importer) {
    const JobOutcome* outcome = Demand(importer, settings_.ForModel());
    if (outcome == nullptr) return;
    output_.delta.keep_as_stale = !Succeeded(*outcome);
    if (output_.delta.keep_as_stale) return;
    const JobResult& result = outcome->result;

    std::vector<std::optional<VirtualPath>> textures = FindExternalTextures(result);
    std::map<size_t, const JobOutcome*> embedded;
    for (size_t i = 0; i < result.images.size(); ++i) {
      const ImageUse& use = result.images[i];
      if (use.path.empty())
        embedded[i] = Demand(*ImporterNamed(kImageImporter), settings_.ForTexture(use.usage),
                             result.embedded[use.embedded]);
    }
    if (output_.waiting) return;

    std::vector<PartIdentity> parts;
    for (size_t i = 1; i < result.products.size(); ++i) parts.push_back(result.products[i].part);
    for (const auto& [i, image] : embedded) parts.push_back(result.images[i].part);
    Identify(parts, result.nodes);
    for (const auto& [i, image] : embedded) {
      const std::string& name = result.images[i].part.name;
      if (!Succeeded(*image, Cat("in the embedded image ", WithoutExtension(name), ": "))) continue;
      textures[i] = PathOf(name);
      Add(*textures[i], source_.identity.parts[name], image->result.products[0].descriptor,
          image->result);
    }
    if (std::count(textures.begin(), textures.end(), std::nullopt) > 0) AddMissingTexture();
    for (const Product& product : result.products) AddProduct(product, result, textures);
  }

  // One entry for each image use; empty for one that is embedded, missing or failing.
  std::vector<std::optional<VirtualPath>> FindExternalTextures(const JobResult& result) {
    std::map<size_t, ImageUseRecord> found;
    std::set<ImageUseRecord> uses;
    for (size_t i = 0; i < result.images.size(); ++i) {
      const ImageUse& use = result.images[i];
      if (use.path.empty()) continue;
      if (const auto image = FindImage(project_, sources_, source_.path, use.path, output_))
        uses.insert(found[i] = {*image, use.usage});
    }
    context_.SetUses(uses);
    std::vector<std::optional<VirtualPath>> textures(result.images.size());
    for (const auto& [i, use] : found) {
      textures[i] = context_.TextureOf(use);
      if (!textures[i] && context_.WaitFor(use.image)) output_.waiting = true;
    }
    return textures;
  }

  VirtualPath PathOf(const std::string& part) const {
    return part.empty()
               ? source_.name
               : VirtualPath::Trusted(Cat(WithoutExtension(source_.name.str()), ".parts/", part));
  }

  void AddMissingTexture() {
    const ResourceRow& row = RowZero(ResourceKind::kTexture).row;
    Add(PathOf(kMissingTextureName), DerivedGuid(source_.identity.guid, kMissingTextureName),
        EncodeTexture(DescribeTexture(row, 0, TextureUsage::kColor)), {.payloads = {{row}}});
  }

  void AddProduct(const Product& product, const JobResult& result,
                  const std::vector<std::optional<VirtualPath>>& textures) {
    const auto with_keys = [&](const std::string& descriptor) {
      References references = *ReadReferences(descriptor);
      for (AssetHandle& handle : references.handles) {
        const Symbol symbol = Symbol::FromKey(handle.key);
        handle.key = AssetKey::Of(symbol.kind == Symbol::Kind::kImage
                                      ? textures[symbol.index].value_or(PathOf(kMissingTextureName))
                                      : PathOf(result.products[symbol.index].part.name));
      }
      return ReplaceReferences(descriptor, references);
    };
    const VirtualPath path = PathOf(product.part.name);
    const Guid guid = product.part.name.empty() ? source_.identity.guid
                                                : source_.identity.parts[product.part.name];
    const auto identify = [&](Guid& node, size_t position) {
      node = node.empty() ? DerivedGuid(guid, Cat("node ", position))
                          : source_.identity.nodes[result.nodes.at(node.value - 1).name];
    };
    std::string descriptor = with_keys(product.descriptor);
    const AssetType type = DecodeBlob(descriptor)->type;
    if (type == AssetType::kSkeleton) {
      Skeleton skeleton = *DecodeSkeleton(descriptor);
      for (Joint& joint : skeleton.joints) identify(joint.node, 0);
      descriptor = EncodeSkeleton(skeleton);
    } else if (type == AssetType::kClip) {
      Clip clip = *DecodeClip(descriptor);
      for (ClipChannel& channel : clip.channels) identify(channel.node, 0);
      descriptor = EncodeClip(clip);
    }
    Add(path, guid, std::move(descriptor), result);
    if (product.companion.empty()) return;
    ModelNodes companion = *DecodeModelNodes(with_keys(product.companion));
    for (size_t i = 0; i < companion.nodes.size(); ++i) identify(companion.nodes[i].guid, i);
    Add(CompanionPath(path), DerivedGuid(guid, "nodes"), EncodeModelNodes(companion), result);
  }

  const Project& project_;
  const SourceTable& sources_;
  LinkContext& context_;
  SourceRecord& source_;
  const Settings settings_;
  LinkOutput output_;
};

}  // namespace

std::string SourceTopic(std::string_view path) { return Cat("source:", path); }
std::string FileNameTopic(std::string_view path) { return Cat("file:", FoldCase(BaseName(path))); }
std::string NameTopic(std::string_view name) { return Cat("name:", name); }

LinkOutput LinkSource(const Project& project, const SourceTable& sources, const LinkTable& links,
                      LinkContext& context, SourceRecord& source) {
  return SourceLinker(project, sources, context, source).Link(links);
}

}  // namespace content
