// Models, which become a Model with its meshes, materials, skeletons, clips and embedded textures.

#ifndef CONTENT_COOKER_KINDS_MODEL_MODEL_KINDS_H_
#define CONTENT_COOKER_KINDS_MODEL_MODEL_KINDS_H_

#include "cooker/contract/kind.h"

namespace content {

Kind GltfKind();
Kind BlendKind();
Kind AssimpKind();

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_MODEL_KINDS_H_
