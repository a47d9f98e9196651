// Blend shapes, as morph targets.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_SHAPES_H_
#define CONTENT_COOKER_IMPORTERS_FBX_SHAPES_H_

#include <vector>

#include "cooker/importers/fbx/document.h"
#include "format/mesh.h"

namespace content::fbx {

// One slider. It passes through its in-betweens on the way to its full shape.
struct ShapeChannel {
  struct Stop {
    double percent = 0;
    std::optional<size_t> target;  // Nothing for the mesh as it is.
  };

  const Object* object = nullptr;
  std::string_view property;  // Of that object, which has the percentage.
  double percent = 0;
  std::vector<Stop> stops;  // In order of percent.

  // Sets those of its own targets.
  void SetWeights(double at_percent, float* weights) const;
};

struct Shape {
  const Object* geometry = nullptr;  // The mesh that it moves.
  const Record* record = nullptr;    // Null if it moves nothing.
  std::vector<double> mask;          // Empty, or a percentage for each vertex that it moves.
};

// Target i is the full shape of channel i. In-betweens come after them all.
struct Shapes {
  std::vector<ShapeChannel> channels;
  std::vector<Shape> list;
  std::vector<MorphTarget> targets;
};

absl::StatusOr<Shapes> ReadShapes(const std::vector<const Object*>& geometries, Document& document);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_SHAPES_H_
