#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_COLLADA_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_COLLADA_H_

#include <string>
#include <string_view>
#include <vector>

#include "format/model_nodes.h"

namespace content::assimp {

// The file as assimp can read it, with what COLLADA makes optional and with no space before a
// colour. assimp knows only one way to give a lens, so those go in `cameras`, and each camera's
// near plane in the file becomes its number there, from 1.
std::string MendedCollada(std::string_view file, std::vector<Camera>& cameras);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_COLLADA_H_
