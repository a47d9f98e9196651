// An editor's scene, saved or not, resolved against a published generation.

#ifndef CONTENT_COOKER_SCENE_PREVIEW_H_
#define CONTENT_COOKER_SCENE_PREVIEW_H_

#include <string>

#include "cooker/link/link_source.h"
#include "format/scene.h"

namespace content {

struct ScenePreview {
  Scene scene;  // Where there are errors, as much as could be made out.
  Diagnostics diagnostics;
};

// `source` is where the text is or would be saved, and may be empty. It says whether the text is a
// prototype. Nothing is recorded or cooked.
ScenePreview PreviewScene(const LinkWorld& world, const std::string& source,
                          const std::string& text);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_PREVIEW_H_
