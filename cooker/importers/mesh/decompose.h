#ifndef CONTENT_COOKER_IMPORTERS_MESH_DECOMPOSE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_DECOMPOSE_H_

#include <array>

#include "format/model.h"

namespace content {

struct Decomposition {
  Transform transform;
  bool exact = true;  // False if the matrix shears or projects, which a Transform cannot.
};

// Splits a column-major matrix of finite numbers. A mirror becomes a negative X scale, and an axis
// may have a scale of zero.
Decomposition Decompose(const std::array<float, 16>& matrix);

// No rotation, if all four are zero.
std::array<float, 4> UnitQuaternion(const std::array<double, 4>& xyzw);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_DECOMPOSE_H_
