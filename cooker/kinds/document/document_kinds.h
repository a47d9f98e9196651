// Scenes, prototypes, materials and data: the JSON that people write. What one becomes depends on
// other assets, so there is no job to cache. A worker cooks it at each link, under the job limits,
// and asks the link for whatever it refers to.

#ifndef CONTENT_COOKER_KINDS_DOCUMENT_DOCUMENT_KINDS_H_
#define CONTENT_COOKER_KINDS_DOCUMENT_DOCUMENT_KINDS_H_

#include <optional>
#include <string>
#include <string_view>

#include "cooker/contract/kind.h"
#include "cooker/link/link_view.h"
#include "cooker/link/linked.h"
#include "cooker/scene/document.h"
#include "format/scene.h"

namespace content {

Kind SceneKind();
Kind PrototypeKind();
Kind MaterialKind();
Kind DataKind();

// Nothing for the name of any other kind.
std::optional<DocumentKind> DocumentKindNamed(std::string_view name);

struct ScenePreview {
  Scene scene;  // Where there are errors, as much as could be made out.
  Diagnostics diagnostics;
};

// Resolves an editor's scene, saved or not. `source` is where the text is or would be saved, and
// may be empty. It says whether the text is a prototype.
ScenePreview PreviewScene(const LinkView& view, const std::string& source, std::string_view text);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_DOCUMENT_DOCUMENT_KINDS_H_
