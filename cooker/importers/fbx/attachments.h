// What a node has beside its meshes.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_ATTACHMENTS_H_
#define CONTENT_COOKER_IMPORTERS_FBX_ATTACHMENTS_H_

#include <string>

#include "cooker/importers/fbx/document.h"
#include "format/model_nodes.h"

namespace content::fbx {

Camera ReadCamera(const Object& object, const Document& document);
Light ReadLight(const Object& object, std::string_view node, Document& document);

// As JSON, or empty.
std::string ReadUserProperties(const Properties& properties, const Document& document);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_ATTACHMENTS_H_
