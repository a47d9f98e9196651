#ifndef CONTENT_COOKER_SCENE_AUTHORED_MATERIAL_H_
#define CONTENT_COOKER_SCENE_AUTHORED_MATERIAL_H_

#include <string>

#include "cooker/scene/flatten.h"
#include "cooker/scene/lookup.h"

namespace content {

// A template, or an instance with its ancestors' values filled in.
Cooked<Material> CookMaterial(const AuthoredFile& file, Lookup& lookup);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_AUTHORED_MATERIAL_H_
