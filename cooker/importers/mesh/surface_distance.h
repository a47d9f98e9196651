// The Hausdorff distance between two surfaces. meshoptimizer's own figure for a simplified mesh is
// a mean of distances from planes, which the true distance can pass many times over.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_SURFACE_DISTANCE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SURFACE_DISTANCE_H_

#include "cooker/importers/mesh/triangle_tree.h"

namespace content {

// No point of either surface is farther than this from the other. It is never too low. It is
// refined until it is within a tenth of the truth or at most `enough`, or until the work done is
// many times the number of triangles.
double BoundDistance(const TriangleTree& a, const TriangleTree& b, double enough);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SURFACE_DISTANCE_H_
