// One number over time, in seconds.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_CURVE_H_
#define CONTENT_COOKER_IMPORTERS_FBX_CURVE_H_

#include <vector>

#include "cooker/importers/fbx/document.h"

namespace content::fbx {

double TicksPerSecond(const Document& document);

class Curve {
 public:
  // It may have no keys, and then nothing else may be called.
  static absl::StatusOr<Curve> Read(const Object& object, Document& document);

  bool empty() const { return keys_.empty(); }
  bool varies() const { return varies_; }
  // Whether a key has a velocity, which is not evaluated.
  bool has_velocity() const { return has_velocity_; }
  double first_time() const { return keys_.front().time; }
  // After this it keeps its value. It may be infinite.
  double last_time() const;

  double At(double time) const;

  // Adds the times from `start` to `stop` at which it has a key or repeats one, and one more on
  // each side on which it jumps there.
  absl::Status AddTimes(double start, double stop, Allowance& allowance,
                        std::vector<double>& times) const;

  enum class Way : uint8_t { kHold, kHoldNext, kLine, kCubic };
  struct Tangent {
    double slope = 0;
    double weight = 1.0 / 3;  // The share of the way to the other key that its handle goes.
  };
  struct Key {
    double time = 0;
    double value = 0;
    Way way = Way::kLine;  // To the next.
    Tangent in;
    Tangent out;
  };

 private:
  struct Extrapolation {
    int64_t letter = 'C';  // Constant, Keep the slope, Repeat, Mirror, or Add to each repeat.
    double repeats = 0;
  };

  double Between(double time) const;
  double Beyond(double time, bool is_after) const;
  void AddTime(double time, double start, std::vector<double>& times) const;

  std::vector<Key> keys_;
  std::array<Extrapolation, 2> outside_;  // Before the keys, and after them.
  bool varies_ = false;
  bool may_jump_ = false;
  bool has_velocity_ = false;
};

// How long a jump takes in a channel that is otherwise smooth, at this time of a clip.
double JumpDuration(double time);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_CURVE_H_
