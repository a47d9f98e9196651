// The form of .texture and .sprites files.

#ifndef CONTENT_COOKER_SCENE_TEXTURE_CHECKS_H_
#define CONTENT_COOKER_SCENE_TEXTURE_CHECKS_H_

#include "base/json_document.h"
#include "cooker/scene/problems.h"

namespace content::checks {

void TextureRoot(JsonValue root, Problems& problems);
void SpritesRoot(JsonValue root, Problems& problems);

}  // namespace content::checks

#endif  // CONTENT_COOKER_SCENE_TEXTURE_CHECKS_H_
