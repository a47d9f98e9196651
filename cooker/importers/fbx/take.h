// An animation stack: its layers of curves, blended into the values of properties.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_TAKE_H_
#define CONTENT_COOKER_IMPORTERS_FBX_TAKE_H_

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "cooker/importers/fbx/curve.h"

namespace content::fbx {

inline constexpr std::string_view kRotationProperty = "Lcl Rotation";
inline constexpr std::string_view kScaleProperty = "Lcl Scaling";

struct Layer {
  enum class Blend : uint8_t { kAdd, kReplace, kMix };

  Blend blend = Blend::kAdd;
  bool is_base = false;
  double percent = 100;
  const Curve* percent_curve = nullptr;
  bool turns_whole = true;  // Rotations combine as rotations, and not angle by angle.
  bool multiplies_scale = true;
};

// One property in all the layers that animate it.
class Track {
 public:
  struct InLayer {
    const Layer* layer = nullptr;
    std::array<const Curve*, 3> curves{};
    std::array<std::optional<double>, 3> defaults;  // For the components that have no curve.
  };

  // `order` is that of a rotation's angles.
  glm::dvec3 At(double time, glm::dvec3 rest, int order = 0) const;
  // All that it depends on.
  std::vector<const Curve*> curves() const;
  bool varies() const;

  std::string_view property;
  std::vector<InLayer> layers;
};

struct Take {
  std::string name;
  double start = 0;
  double stop = 0;  // Or sooner, where its curves end.
  std::deque<Layer> layers;
  std::map<std::pair<const Object*, std::string_view>, Track> tracks;

  // Null if it is not animated.
  const Track* Find(const Object* object, std::string_view property) const;
};

struct Takes {
  std::map<const Object*, Curve> curves;
  std::deque<Take> list;
};

// Fills `takes`, whose parts point to each other.
absl::Status ReadTakes(Document& document, Takes& takes);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_TAKE_H_
