#include "cooker/kinds/model/shared_meshes.h"

#include <set>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/mesh/part_names.h"
#include "cooker/link/part_guids.h"
#include "format/model.h"
#include "format/model_nodes.h"

namespace content {
namespace {

using Names = std::map<std::string, std::string>;

std::string MeshName(const std::string& stem) {
  return PartNames().Claim({{stem, "Mesh", ".mesh"}})[0].file;
}

// The name that a primitive has if its mesh has that one.
std::string UnderMesh(const std::string& primitive, const std::string& mesh) {
  return Cat(WithoutExtension(mesh), Extension(WithoutExtension(primitive)), ".mesh");
}

// By each mesh that the meta does not list, the names that it would have after each of its nodes.
std::map<std::string, std::set<std::string>> NamesAfterNodes(const JobResult& result,
                                                             const GuidsByName& listed) {
  std::map<std::string, std::set<std::string>> names;
  for (const Product& product : result.products) {
    if (product.companion.empty()) continue;
    const Model model = *DecodeModel(product.descriptor);
    const ModelNodes companion = *DecodeModelNodes(product.companion);
    for (size_t i = 0; i < std::min(model.nodes.size(), companion.nodes.size()); ++i) {
      if (model.nodes[i].mesh_reference < 0) continue;
      const Symbol mesh =
          Symbol::FromKey(model.mesh_references[model.nodes[i].mesh_reference].mesh.key);
      if (mesh.kind != Symbol::Kind::kProduct) continue;
      const std::string& part = result.products[mesh.index].part.name;
      if (!listed.contains(part)) names[part].insert(MeshName(companion.nodes[i].name));
    }
  }
  return names;
}

void RenameMeshes(LinkContext& link, const Names& renames) {
  if (renames.empty()) return;
  for (const auto& [name, guid] : GuidsByName(link.source().identity.parts)) {
    if (renames.contains(name)) {
      link.RenamePart(name, renames.at(name));
    } else if (const auto whole = renames.find(WholeMeshOf(name)); whole != renames.end()) {
      link.RenamePart(name, UnderMesh(name, whole->second));
    }
  }
}

}  // namespace

Names KeepMeshPaths(LinkContext& link, const JobResult& result) {
  const Identity& identity = link.source().identity;
  if (identity.parts.empty()) return {};
  std::set<std::string> parts;
  std::set<std::string> taken;
  for (const Product& product : result.products) {
    parts.insert(product.part.name);
    taken.insert(FoldCase(product.part.name));
  }
  const auto claim = [&](const std::string& name) { return taken.insert(FoldCase(name)).second; };

  Names kept;
  Names left;  // By the name in its path, each mesh that no product is named after any more.
  Names renames;
  for (const auto& [name, guid] : identity.parts) {
    if (!name.ends_with(".mesh") || identity.parts.contains(WholeMeshOf(name))) continue;
    const auto earlier = identity.earlier_names.find(name);
    const std::string path = earlier == identity.earlier_names.end()
                                 ? name
                                 : MeshName(WithoutExtension(earlier->second));
    if (parts.contains(name)) {
      if (claim(path)) kept[name] = path;
    } else if (parts.contains(path)) {
      renames[name] = path;
    } else {
      left[path] = name;
    }
  }
  for (const auto& [mesh, names] : left.empty() ? decltype(NamesAfterNodes(result, {}))()
                                                : NamesAfterNodes(result, identity.parts)) {
    const auto path = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
      return left.contains(name) && claim(name);
    });
    if (path == names.end()) continue;
    kept[mesh] = *path;
    renames[left[*path]] = mesh;
  }
  RenameMeshes(link, renames);

  for (const std::string& part : kept.empty() ? std::set<std::string>() : parts) {
    const auto whole = kept.find(WholeMeshOf(part));
    if (whole != kept.end() && claim(UnderMesh(part, whole->second)))
      kept[part] = UnderMesh(part, whole->second);
  }
  return kept;
}

}  // namespace content
