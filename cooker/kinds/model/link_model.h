#ifndef CONTENT_COOKER_KINDS_MODEL_LINK_MODEL_H_
#define CONTENT_COOKER_KINDS_MODEL_LINK_MODEL_H_

#include "cooker/link/link_context.h"

namespace content {

// Finds a model's images, binds its materials, and links its products.
void LinkModel(LinkContext& link);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_LINK_MODEL_H_
