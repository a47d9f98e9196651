// What the name of an image, or of a material's slot, suggests. docs/textures.md lists the words.

#ifndef CONTENT_COOKER_SCENE_USAGE_GUESS_H_
#define CONTENT_COOKER_SCENE_USAGE_GUESS_H_

#include <string_view>

#include "format/texture.h"

namespace content {

// `more` adds to the words that the first release knew.
TextureUsage GuessUsage(std::string_view path, bool more = false);

bool IsNamedForDirectX(std::string_view path);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_USAGE_GUESS_H_
