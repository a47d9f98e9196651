#include "cooker/scene/game_json.h"

#include <utility>

#include "base/text.h"
#include "cooker/scene/resolver.h"

namespace content {

Cooked<DataAsset> CookData(std::string_view bytes, Lookup& lookup) {
  AuthoredDocument document(DocumentKind::kData, bytes);
  Resolver resolver(lookup, document.problems());
  std::string json = resolver.WithKeys(document.root());
  return {
      {resolver.handles().Finish(), std::move(json)}, document.failed(), document.diagnostics()};
}

Diagnostics ResolveImportedExtras(ModelNodes& companion, Lookup& lookup) {
  Diagnostics diagnostics;
  References& references = companion.references;
  for (NodeDetails& node : companion.nodes) {
    if (node.extras.find("\"$ref\"") == std::string::npos) continue;
    Cooked<DataAsset> extras = CookData(node.extras, lookup);
    for (const Diagnostic& found : extras.diagnostics)
      diagnostics.push_back(
          {found.severity, found.code, "",
           Cat("in the extras of the node \"", node.name, "\": ", found.message)});
    node.extras = std::move(extras.value.json);
    const References& added = extras.value.references;
    for (const uint32_t position : added.weak)
      references.weak.push_back(references.handles.size() + position);
    references.handles.insert(references.handles.end(), added.handles.begin(), added.handles.end());
  }
  return diagnostics;
}

}  // namespace content
