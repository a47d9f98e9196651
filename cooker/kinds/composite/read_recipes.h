// From the checked JSON of a .texture or a .sprites file to what its job is given.

#ifndef CONTENT_COOKER_KINDS_COMPOSITE_READ_RECIPES_H_
#define CONTENT_COOKER_KINDS_COMPOSITE_READ_RECIPES_H_

#include "base/json_document.h"
#include "cooker/importers/composite/atlas.h"
#include "cooker/importers/composite/composite_texture.h"
#include "cooker/kinds/composite/image_inputs.h"

namespace content {

// The result is of no use if there are problems then, or if the link waits.
TextureRecipe ReadTextureRecipe(JsonValue root, ImageInputs& inputs, Problems& problems);
AtlasRecipe ReadAtlasRecipe(JsonValue root, LinkContext& link, ImageInputs& inputs,
                            Problems& problems);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_COMPOSITE_READ_RECIPES_H_
