#include "cooker/kinds/model/link_model.h"

#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/mesh/clip_plan.h"
#include "cooker/importers/mesh/part_names.h"
#include "cooker/importers/mesh/roles.h"
#include "cooker/importers/mesh/skips.h"
#include "cooker/kinds/document/asking_lookup.h"
#include "cooker/kinds/document/link_answers.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/find_image.h"
#include "cooker/kinds/model/packed_maps.h"
#include "cooker/kinds/model/rig_link.h"
#include "cooker/kinds/model/shared_meshes.h"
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
  ReportTextureFindings(link, link.settings(), image.result,
                        Cat("the embedded image ", WithoutExtension(part)));
  VirtualPath path = PartPath(link.source().name, part);
  link.Add(path, link.source().identity.parts.at(part), image.result.products[0].descriptor,
           image.result);
  return path;
}

// A model's images, of which it may have two for one texture.
class ModelImages {
 public:
  ModelImages(LinkContext& link, const JobResult& result) : link_(link), result_(result) {}

  // Finds or imports each that is to be used. The link may then have to wait.
  void Choose() {
    for (size_t i = 0; i < result_.images.size(); ++i) {
      const ImageUse& use = result_.images[i];
      if (use.is_spare) continue;
      const size_t chosen = chosen_[i] = use.fallback && !IsOfUse(i) ? *use.fallback : i;
      if (result_.images[chosen].path.empty()) {
        embedded_[chosen] = Import(chosen);
      } else if (!textures_.contains(chosen)) {
        textures_[chosen] = FindExternalTexture(link_, result_.images[chosen]);
      }
    }
  }

  // For each of the result's images. The parts have their GUIDs by now.
  std::vector<std::optional<VirtualPath>> AddTextures() {
    for (const auto& [i, image] : embedded_)
      textures_[i] = AddEmbeddedTexture(link_, result_.images[i].part.name, *image);
    std::vector<std::optional<VirtualPath>> paths(result_.images.size());
    for (const auto& [i, chosen] : chosen_) paths[i] = textures_[chosen];
    return paths;
  }

 private:
  const JobOutcome* Import(size_t image) {
    const ImageUse& use = result_.images[image];
    return ImportImageAs(link_, link_.settings(), use.usage, use.alpha_threshold,
                         result_.embedded[use.embedded]);
  }

  bool IsOfUse(size_t image) {
    const std::string& path = result_.images[image].path;
    if (path.empty()) {
      const JobOutcome* outcome = Import(image);
      return outcome == nullptr || DevicesCanSample(link_, outcome->result);
    }
    // DDS has no format for the devices that take ASTC.
    const bool is_foreign =
        AsciiLower(Extension(path)) == ".dds" && link_.settings().Word("textures") == "astc";
    const std::string& other = result_.images[*result_.images[image].fallback].path;
    return (!is_foreign && HasImage(link_, path)) || (!other.empty() && !HasImage(link_, other));
  }

  LinkContext& link_;
  const JobResult& result_;
  std::map<size_t, size_t> chosen_;
  std::map<size_t, const JobOutcome*> embedded_;
  std::map<size_t, std::optional<VirtualPath>> textures_;
};

std::string MaterialPart(const std::string& name) {
  return PartNames().Claim({{name, "Material", ".mat"}})[0].file;
}

// By each name that a material had, and no other has now, the one that it has now.
std::map<std::string, std::string> RenamedMaterials(const Identity& before, const Identity& now) {
  std::map<Guid, std::string> names;
  for (const auto& [name, guid] : now.parts) {
    if (name.ends_with(".mat")) names[guid] = name;
  }
  std::map<std::string, std::string> renamed;
  for (const auto& [name, guid] : before.parts) {
    if (!names.contains(guid)) continue;
    renamed[name] = names[guid];
    if (before.earlier_names.contains(name)) renamed[before.earlier_names.at(name)] = names[guid];
  }
  std::erase_if(renamed, [&](const auto& entry) { return now.parts.contains(entry.first); });
  return renamed;
}

// A binding goes by a material's name, or else by one that it had.
std::map<std::string, AssetHandle> BindMaterials(LinkContext& link) {
  const Identity& before = link.facts().source.identity;
  const Identity& now = link.source().identity;
  const std::map<std::string, std::string> bindings = link.settings().Entries("materials");
  if (bindings.empty() && before.earlier_names.empty()) return {};
  const std::map<std::string, std::string> renamed = RenamedMaterials(before, now);
  // Another profile may have the binding that needs it.
  for (const auto& [part, earlier] : before.earlier_names) {
    if (renamed.contains(earlier)) link.KeepEarlierName(renamed.at(earlier), earlier);
  }

  std::map<std::string, AssetHandle> bound;
  std::set<std::string> used;
  ReferenceFinder finder(link);
  for (const bool by_earlier_name : {false, true}) {
    for (const auto& [name, reference] : bindings) {
      const std::string named = MaterialPart(name);
      if (!(by_earlier_name ? renamed.contains(named) : now.parts.contains(named))) continue;
      const std::string part = by_earlier_name ? renamed.at(named) : named;
      if (by_earlier_name && bound.contains(part)) continue;
      if (by_earlier_name) link.KeepEarlierName(part, named);
      Target target = finder.Find(reference);
      if (auto fault = CheckTarget(reference, AssetType::kMaterialTemplate, target)) {
        fault->message.insert(0, Cat("in the setting materials, for ", name, ": "));
        link.Report(*std::move(fault));
      }
      bound[part] = target.handle ? *target.handle : link.StandIn(AssetType::kMaterialTemplate);
      used.insert(name);
    }
  }
  std::vector<std::string> names;
  for (const auto& [part, guid] : now.parts) {
    if (part.ends_with(".mat")) names.push_back(WithoutExtension(part));
  }
  link.ReportUnused(
      "materials", [&](const std::string& name) { return used.contains(name); }, names);
  return bound;
}

void ReportUnusedGlobs(LinkContext& link, const JobResult& result) {
  const Settings& settings = link.settings();
  if (settings.List("skip_nodes").empty() && settings.Entries("roles").empty() &&
      settings.Entries("clips").empty())
    return;
  std::vector<std::string> nodes;
  nodes.reserve(result.nodes.size());
  for (const PartIdentity& node : result.nodes) nodes.push_back(BaseName(node.name));
  const std::set<std::string> found(result.findings.begin(), result.findings.end());
  const auto report = [&](const std::string& setting, auto finding,
                          const std::vector<std::string>& names) {
    link.ReportUnused(
        setting, [&](const std::string& glob) { return found.contains(finding(glob)); }, names);
  };
  report("skip_nodes", SkipFinding, nodes);
  report("roles", RoleFinding, nodes);
  report("clips", ClipFinding, FindTakeNames(result.findings));
}

}  // namespace

void LinkModel(LinkContext& link) {
  const RigLink rig(link);
  if (link.waiting()) return;
  const JobOutcome* outcome = link.Import(link.kind(), rig.job_settings());
  if (outcome == nullptr) return;
  if (!link.Succeeded(*outcome)) return link.Fail();
  std::optional<JobResult> repacked;
  const std::vector<PackedMap> packed = link.settings().Flag("pack_maps")
                                            ? PackMaps(link, repacked.emplace(outcome->result))
                                            : std::vector<PackedMap>();
  const JobResult& result = repacked ? *repacked : outcome->result;

  ModelImages images(link, result);
  images.Choose();
  if (link.waiting()) return;

  std::vector<PartIdentity> parts = PartsOf(result);
  for (const ImageUse& use : result.images) {
    if (use.path.empty()) parts.push_back(use.part);
  }
  ProductBindings bindings;
  rig.Bind(result, bindings);
  std::erase_if(parts,
                [&](const PartIdentity& part) { return bindings.left_out.contains(part.name); });
  bindings.path_names = KeepMeshPaths(link, result);
  link.Identify(parts, result.nodes);
  for (const auto& [part, name] : bindings.path_names) link.KeepEarlierName(part, name);
  ReportUnusedGlobs(link, result);
  bindings.textures = images.AddTextures();
  AddPackedMaps(link, packed, bindings.textures);
  bindings.replaced.merge(BindMaterials(link));
  LinkAnswers answers(link);
  AskingLookup lookup([&](std::string_view question) { return answers.To(question); });
  bindings.edit_nodes = [&](ModelNodes& companion) {
    for (Diagnostic& diagnostic : ResolveImportedExtras(companion, lookup))
      link.Report(std::move(diagnostic));
  };
  LinkProducts(link, result, bindings);
}

}  // namespace content
