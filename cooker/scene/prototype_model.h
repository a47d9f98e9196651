// A flattened prototype as it is stored: a Model and its companion.

#ifndef CONTENT_COOKER_SCENE_PROTOTYPE_MODEL_H_
#define CONTENT_COOKER_SCENE_PROTOTYPE_MODEL_H_

#include <utility>

#include "format/scene.h"

namespace content {

// Unless the scene has exactly one root, one with the GUID `added_root` is put above.
std::pair<Model, ModelNodes> SplitIntoModel(Scene scene, Guid added_root);

// The reverse, also for an imported model.
Scene JoinModel(const Model& model, ModelNodes companion, Guid added_root);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_PROTOTYPE_MODEL_H_
