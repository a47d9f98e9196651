// JSON whose meaning is the game's own.

#ifndef CONTENT_COOKER_SCENE_GAME_JSON_H_
#define CONTENT_COOKER_SCENE_GAME_JSON_H_

#include <string_view>

#include "cooker/scene/flatten.h"
#include "cooker/scene/lookup.h"
#include "format/game_data.h"

namespace content {

Cooked<DataAsset> CookData(std::string_view bytes, Lookup& lookup);

// Resolves each "$ref" in the extras of an imported model's nodes. Returns what is wrong with them.
Diagnostics ResolveImportedExtras(ModelNodes& companion, Lookup& lookup);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_GAME_JSON_H_
