#include "cooker/scene_preview.h"

#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "cooker/link/catalog_lookup.h"
#include "cooker/reference_hints.h"
#include "cooker/scene/flatten.h"

namespace content {

ScenePreview PreviewScene(const LinkWorld& world, const std::string& source,
                          const std::string& text) {
  SourceRecord self = world.sources.Find(source).value_or(SourceRecord{.path = source});
  if (self.name.empty()) self.name = VirtualPath::Trusted("/Unsaved/Unsaved.scene");
  const std::optional<SourceKind> kind = world.project.Classify(source);
  const bool is_prototype = kind ? kind->importer->makes == Importer::Makes::kPrototype
                                 : AsciiLower(Extension(source)) == ".prototype";
  LinkOutput unrecorded;
  CatalogLookup lookup(world, self, unrecorded);
  Cooked<Scene> cooked =
      Flatten({source, self.identity.guid, text},
              is_prototype ? DocumentKind::kPrototype : DocumentKind::kScene, lookup);
  for (Diagnostic& diagnostic : cooked.diagnostics) diagnostic.source = source;
  world.project.config().Regrade(cooked.diagnostics);
  AddReferenceHints(world.root, cooked.diagnostics);
  return {std::move(cooked.value), std::move(cooked.diagnostics)};
}

}  // namespace content
