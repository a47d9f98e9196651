// For tests: plays a cooked model as a game would, sharing no code with the cooker.

#ifndef CONTENT_COOKER_IMPORTERS_TESTING_POSE_H_
#define CONTENT_COOKER_IMPORTERS_TESTING_POSE_H_

#include <array>
#include <string_view>
#include <vector>

#include "cooker/importers/testing/imported.h"

namespace content {

using Point = std::array<double, 3>;

// All in the Model's space, in the order of nodes.
struct Pose {
  size_t triangles = 0;
  std::vector<Point> corners;
  // For each camera or light: where it is, a point one metre ahead, and one a metre above.
  std::vector<Point> gazes;
};

// Every mesh at its node, with no skin or morph target.
Pose RigidPose(const Imported& imported);

// With skins and morph targets, and with the part `clip` at `time` unless that is "".
Pose PoseAt(const Imported& imported, std::string_view clip = "", double time = 0);

// With all its clips playing at once.
Pose PoseWithAllClips(const Imported& imported, double time);

// How far a point of either list is, at most, from the nearest of the other. Quadratic.
double Distance(const std::vector<Point>& a, const std::vector<Point>& b);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TESTING_POSE_H_
