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

Found FindImages(JsonValue root) {
  Found found;
  for (const JsonValue list : {root.Find("channels"), root.Find("array"),
                               root.Find("cube").Find("faces"), root.Find("images")}) {
    for (const JsonValue item : list)
      Add(item.Is(Json::Kind::kObject) ? item.Find("image") : item, found);
  }
  Add(root.Find("cube").Find("panorama"), found);
  Add(root.Find("volume").Find("strip"), found);
  return found;
}

std::optional<std::string> RewriteFolders(std::string_view bytes, const Renaming& renaming) {
  const auto find = [](JsonValue root) {
    Found found;
    for (const JsonValue folder : root.Find("folders")) Add(folder, found);
    return found;
  };
  return RenameInJson(bytes, find, [&](const std::string& folder) {
    std::optional<std::string> now = renaming(folder.ends_with('/') ? folder : folder + "/");
    if (now && now->ends_with('/') && !folder.ends_with('/')) now->pop_back();
    return now;
  });
}

Found FindReferences(DocumentKind kind, JsonValue root) {
  if (kind == DocumentKind::kTexture || kind == DocumentKind::kSprites) return FindImages(root);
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
  std::optional<std::string> text = RenameInJson(
      bytes, [&](JsonValue root) { return FindReferences(kind, root); }, renaming);
  return text && kind == DocumentKind::kSprites ? RewriteFolders(*text, renaming) : text;
}

}  // namespace content
