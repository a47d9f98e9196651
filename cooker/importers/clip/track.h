// One channel of a clip while it is worked on.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_TRACK_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_TRACK_H_

#include <cstdint>
#include <span>
#include <vector>

#include "format/animation.h"

namespace content {

// As a ClipChannel describes it. It has a key, and its times rise.
struct Track {
  uint32_t node = 0;
  AnimatedProperty property = AnimatedProperty::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  uint32_t components = 3;
  std::vector<float> times;
  std::vector<float> values;

  // Exactly as the runtime samples it.
  void At(float time, float* value) const;
  std::vector<float> At(float time) const;
  // Unless it is of weights, sets its part of the node's transform.
  void Apply(float time, Transform& transform) const;

  // Between two of its values: an angle, a length, or for weights the greatest difference.
  double Distance(const float* a, const float* b) const;
  bool Varies(double tolerance) const;
};

// The same motion between two times, starting at zero.
Track Cut(const Track& track, float from, float to);

// With linear or step keys, and within the tolerance of a spline. No two neighbouring rotations
// are so far apart that rounding could change the way round.
Track Linearised(const Track& track, double tolerance);

// Those of any of the tracks that has several, each once and in order.
std::vector<float> KeyTimes(std::span<const Track> tracks);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_TRACK_H_
