// Skeletons and clips. Both name nodes by GUID, which a Model's companion and a scene also hold.

#ifndef CONTENT_FORMAT_ANIMATION_H_
#define CONTENT_FORMAT_ANIMATION_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"
#include "format/model.h"

namespace content {

struct Joint {
  std::string name;
  Guid node;
  int32_t parent = -1;  // The nearest ancestor that is a joint too. It may come later.
  Transform rest;       // Of its node, relative to that node's parent.
  std::array<float, 16> inverse_bind = {1, 0, 0, 0, 0, 1, 0, 0,
                                        0, 0, 1, 0, 0, 0, 0, 1};  // By column.

  void Fields(auto& f) { f(name, node, parent, rest, inverse_bind); }
};

struct Skeleton {
  References references;
  std::vector<Joint> joints;  // A skinned vertex's joint numbers are positions here.

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(joints); }
};

std::string EncodeSkeleton(const Skeleton& skeleton);
absl::StatusOr<Skeleton> DecodeSkeleton(std::string_view bytes);

enum class AnimatedProperty : uint8_t { kTranslation, kRotation, kScale, kWeights };
enum class Interpolation : uint8_t { kLinear, kStep, kCubicSpline };

// One property of one node over time. Its keys lie in the clip's buffer, as floats.
struct ClipChannel {
  std::string node_name;
  Guid node;
  AnimatedProperty property = AnimatedProperty::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  uint32_t components = 3;  // Of one value: 3, 4, 3, or the count of morph targets.
  uint32_t key_count = 0;
  // Counted in floats. Times are seconds, and rise. A cubic key has three values: the tangent in,
  // the value, and the tangent out.
  uint32_t times_at = 0;
  uint32_t values_at = 0;

  uint64_t value_floats() const {
    return uint64_t{key_count} * components *
           (interpolation == Interpolation::kCubicSpline ? 3 : 1);
  }

  void Fields(auto& f) {
    f(node_name, node, property, interpolation, components, key_count, times_at, values_at);
  }
};

struct ClipEvent {
  std::string name;
  float time = 0;

  bool operator==(const ClipEvent&) const = default;
  void Fields(auto& f) { f(name, time); }
};

// How far the model has moved since the clip's start, in the space that it had then.
struct RootKey {
  float time = 0;
  std::array<float, 3> translation = {0, 0, 0};
  float yaw = 0;  // Radians about +Y. It is not wrapped.

  bool operator==(const RootKey&) const = default;
  void Fields(auto& f) { f(time, translation, yaw); }
};

// What a clip has beside its channels. Both lists are in the order of time.
struct Playback {
  bool loops = false;
  std::vector<ClipEvent> events;
  std::vector<RootKey> root_motion;

  bool operator==(const Playback&) const = default;
  void Fields(auto& f) { f(loops, events, root_motion); }
};

// Uses one storage buffer, of stride 4. On a shared rig, its one handle is that skeleton.
struct Clip {
  References references;
  float duration = 0;
  std::string name;  // As the source has it.
  std::vector<ClipChannel> channels;
  Playback playback;

  void Description(auto& f) { f(duration); }
  void Body(auto& f) { f(name, channels); }
};

std::string EncodeClip(const Clip& clip);
absl::StatusOr<Clip> DecodeClip(std::string_view bytes);
absl::Status CheckClipRow(const Clip& clip, const ResourceRow& row);

}  // namespace content

#endif  // CONTENT_FORMAT_ANIMATION_H_
