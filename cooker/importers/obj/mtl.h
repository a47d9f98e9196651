#ifndef CONTENT_COOKER_IMPORTERS_OBJ_MTL_H_
#define CONTENT_COOKER_IMPORTERS_OBJ_MTL_H_

#include <map>
#include <string>
#include <string_view>

#include "cooker/importers/to_gltf/left_out.h"
#include "cooker/importers/to_gltf/surface.h"

namespace content::obj {

// What a material is until its library says more.
Surface PlainSurface(std::string name);

// Adds those that are not there yet. `folder` is the library's, which its maps are named from.
void ReadMtl(std::string_view text, const std::string& folder,
             std::map<std::string, Surface>& surfaces, LeftOut& left_out);

}  // namespace content::obj

#endif  // CONTENT_COOKER_IMPORTERS_OBJ_MTL_H_
