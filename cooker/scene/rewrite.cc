#include "cooker/scene/rewrite.h"

#include <vector>

namespace content {
namespace {

using Found = std::vector<JsonValue>;

void Add(JsonValue value, Found& found) {
  if (value.Is(Json::Kind::kString)) found.push_back(value);
}

void FindRefs(JsonValue value, Found& found) {
  Add(value.Find("$ref"), found);
  for (const JsonValue item : value) FindRefs(item, found);
}

Found FindReferences(DocumentKind kind, JsonValue root) {
  Found found;
  FindRefs(root, found);
  if (kind == DocumentKind::kData) return found;
  Add(root.Find("inherits"), found);
  Add(root.Find("parent"), found);
  for (const JsonValue texture : root.Find("textures"))
    Add(texture.Is(Json::Kind::kObject) ? texture.Find("asset") : texture, found);
  for (const JsonValue node : root.Find("nodes")) {
    const JsonValue mesh = node.Find("mesh");
    Add(node.Find("prototype"), found);
    Add(mesh.Find("asset"), found);
    Add(mesh.Find("materials"), found);
    for (const JsonValue material : mesh.Find("materials")) Add(material, found);
  }
  return found;
}

}  // namespace

std::optional<std::string> RewriteReferences(DocumentKind kind, std::string_view bytes,
                                             const Renaming& renaming) {
  return RenameInJson(
      bytes, [&](JsonValue root) { return FindReferences(kind, root); }, renaming);
}

}  // namespace content
