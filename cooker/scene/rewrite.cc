#include "cooker/scene/rewrite.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace content {
namespace {

using Found = std::vector<const Json*>;

void Add(const Json* value, Found& found) {
  if (value != nullptr && value->Is(Json::Kind::kString)) found.push_back(value);
}

const std::vector<Json>& ItemsOf(const Json* value) {
  static const auto* const none = new std::vector<Json>;
  return value == nullptr ? *none : value->items;
}

void FindRefs(const Json& value, Found& found) {
  Add(value.Find("$ref"), found);
  for (const Json& item : value.items) FindRefs(item, found);
}

Found FindReferences(DocumentKind kind, const Json& root) {
  Found found;
  FindRefs(root, found);
  if (kind == DocumentKind::kData) return found;
  Add(root.Find("inherits"), found);
  Add(root.Find("parent"), found);
  for (const Json& texture : ItemsOf(root.Find("textures")))
    Add(texture.Is(Json::Kind::kObject) ? texture.Find("asset") : &texture, found);
  for (const Json& node : ItemsOf(root.Find("nodes"))) {
    Add(node.Find("prototype"), found);
    const Json* mesh = node.Find("mesh");
    if (mesh == nullptr) continue;
    Add(mesh->Find("asset"), found);
    Add(mesh->Find("materials"), found);
    for (const Json& material : ItemsOf(mesh->Find("materials"))) Add(&material, found);
  }
  return found;
}

std::optional<std::string> Rewrite(std::string_view bytes,
                                   const std::function<Found(const Json&)>& find,
                                   const Renaming& renaming) {
  const std::string text = DecodeText(bytes);
  const absl::StatusOr<Json> root = ParseJson(text);
  if (!root.ok()) return std::nullopt;
  Found found = find(*root);
  std::sort(found.begin(), found.end(),
            [](const Json* a, const Json* b) { return a->begin < b->begin; });
  std::string rewritten;
  size_t copied = 0;
  for (const Json* reference : found) {
    const std::optional<std::string> path =
        reference->begin < copied ? std::nullopt : renaming(ToNfc(reference->string));
    if (!path) continue;
    rewritten += text.substr(copied, reference->begin - copied) + QuoteJson(*path);
    copied = reference->end;
  }
  return copied == 0 ? std::string(bytes) : EncodeTextLike(rewritten + text.substr(copied), bytes);
}

}  // namespace

std::optional<std::string> RewriteReferences(DocumentKind kind, std::string_view bytes,
                                             const Renaming& renaming) {
  return Rewrite(
      bytes, [&](const Json& root) { return FindReferences(kind, root); }, renaming);
}

std::optional<std::string> RewriteMetaReferences(std::string_view bytes, const Renaming& renaming) {
  const auto find = [](const Json& root) {
    Found found;
    const Json* settings = root.Find("settings");
    for (const Json& binding : ItemsOf(settings == nullptr ? nullptr : settings->Find("materials")))
      Add(&binding, found);
    return found;
  };
  return Rewrite(bytes, find, renaming);
}

}  // namespace content
