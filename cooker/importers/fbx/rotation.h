// Angles about X, Y and Z in degrees, applied in one of FBX's orders.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_ROTATION_H_
#define CONTENT_COOKER_IMPORTERS_FBX_ROTATION_H_

#include <glm/gtc/quaternion.hpp>

namespace content::fbx {

// `order` is the property RotationOrder. 0, and any that is unknown, turns about X first.
glm::dquat FromAngles(const glm::dvec3& degrees, int order = 0);
glm::dvec3 ToAngles(const glm::dquat& rotation, int order);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_ROTATION_H_
