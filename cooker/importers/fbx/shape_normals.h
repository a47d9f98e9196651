// How a blend shape turns a mesh's normals. A file has at best one offset for each vertex, which
// cannot be right on both sides of a hard edge, and often none.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_SHAPE_NORMALS_H_
#define CONTENT_COOKER_IMPORTERS_FBX_SHAPE_NORMALS_H_

#include <vector>

#include "cooker/importers/fbx/geometry.h"
#include "cooker/importers/mesh/vector.h"

namespace content::fbx {

class ShapeNormals {
 public:
  // The geometry has normals, and must outlive this.
  explicit ShapeNormals(const Geometry& geometry);

  // The shape's normal at each corner. Each turns as the faces that share it do, unless its vertex
  // has one normal and an offset in `turns`. Both lists have three numbers for each vertex; `turns`
  // may be empty.
  std::vector<float> Of(const std::vector<float>& moves, const std::vector<float>& turns) const;

 private:
  // For each corner that leads, the sum of the normals of the faces that share its normal.
  std::vector<Vector> FaceSums(const std::vector<float>& positions) const;

  const Geometry& geometry_;
  std::vector<uint32_t> leaders_;  // For each corner, the first of its vertex with its normal.
  std::vector<bool> is_creased_;   // For each vertex.
  std::vector<Vector> rest_sums_;
};

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_SHAPE_NORMALS_H_
