#include "cooker/queries/replaced_copies.h"

#include "base/text.h"
#include "container/digest.h"
#include "format/mesh.h"
#include "format/model.h"

namespace content {
namespace {

bool Differs(const RootTable& root, const Stack& base, const VirtualPath& path) {
  const std::optional<AssetRecord> own = root.Find(AssetKey::Of(path));
  return own && HashAsset(base, own->key, path).value_or(Hash128{}) != own->content;
}

// What it means for those that hold the copy; "" if that is as good as the replacement.
std::string Consequence(const RootTable& root, const Stack& base, const AssetRecord& own) {
  if (own.type == AssetType::kMesh) {
    const auto count = [](std::string_view mesh) {
      return DecodeMesh(mesh).value_or(Mesh{}).submeshes.size();
    };
    return count(root.Descriptor(own).value_or("")) ==
                   count(base.ReadDescriptor(own.key).value_or(Bytes()).view())
               ? ""
               : "materials for another count of submeshes, and will not load";
  }
  if (own.type != AssetType::kModel)
    return Differs(root, base, own.path) ? "a copy of its old values and textures" : "";
  return Differs(root, base, own.path) || Differs(root, base, CompanionPath(own.path))
             ? "a copy of its old nodes"
             : "";
}

}  // namespace

Diagnostics FindReplacedCopies(const RootTable& root, const Mounts& mounts) {
  Diagnostics found;
  for (const auto& [key, holders] : mounts.base_copies) {
    const std::optional<AssetRecord> own = root.Find(key);
    if (!own || own->orphan) continue;
    std::vector<std::string> names;
    for (const VirtualPath& holder : holders) {
      if (!root.Find(AssetKey::Of(holder))) names.push_back(holder.str());
    }
    const std::string consequence = names.empty() ? "" : Consequence(root, *mounts.base, *own);
    if (!consequence.empty())
      found.push_back({Severity::kWarning, "flattened-in-base", own->source,
                       Cat("it replaces ", own->path.str(), ", but in the base ", SomeOf(names),
                           names.size() == 1 ? " has " : " each have ", consequence, "; replace ",
                           names.size() == 1 ? "that" : "those", " too")});
  }
  return found;
}

}  // namespace content
