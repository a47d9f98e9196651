#ifndef CONTENT_COOKER_SCENE_NEW_DOCUMENT_H_
#define CONTENT_COOKER_SCENE_NEW_DOCUMENT_H_

#include <string>

#include "cooker/scene/document.h"

namespace content {

// A valid file of any kind but data, with random GUIDs.
std::string NewDocument(DocumentKind kind, const std::string& name);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_NEW_DOCUMENT_H_
