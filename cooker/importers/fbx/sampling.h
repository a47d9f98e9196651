// Turns what curves say into keys that a player joins with straight lines.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_SAMPLING_H_
#define CONTENT_COOKER_IMPORTERS_FBX_SAMPLING_H_

#include <functional>
#include <span>
#include <vector>

#include "cooker/importers/fbx/take.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::fbx {

// The numbers of one channel, among those of a sample.
struct SampledChannel {
  uint32_t node = 0;
  AnimatedProperty property = AnimatedProperty::kTranslation;
  size_t components = 3;
  double tolerance = 0;  // In radians for a rotation, and as a share for a scale.
};

// Writes each channel's numbers in turn.
using Evaluate = std::function<void(double time, float* numbers)>;

class Sampler {
 public:
  Sampler(Document& document, const Take& take);

  // The take's ends, and the curves' keys and jumps between them, in order.
  absl::StatusOr<std::vector<double>> TimesOf(const std::vector<const Curve*>& curves);

  // Has a key at each of those times, and more wherever a channel would stray between them. Two
  // keys on neighbouring frames are a baked animation, and get none. `cost` is that of one
  // evaluation.
  absl::Status AddChannels(const std::vector<const Curve*>& curves, size_t cost,
                           const std::vector<SampledChannel>& channels, const Evaluate& evaluate,
                           SourceAnimation& clip);

 private:
  bool AreNeighbouringFrames(double from, double to) const;

  Document& document_;
  const Take& take_;
  const double frames_per_second_;
};

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_SAMPLING_H_
