#include "cooker/importers/clip/compress.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "cooker/importers/clip/pose_error.h"
#include "cooker/importers/clip/track_coder.h"

namespace content {
namespace {

// The first rounds may also loosen a track. The rest only tighten, until the clip passes.
constexpr int kFreeRounds = 3;
constexpr int kMostRounds = 14;
constexpr double kAim = 0.95;

// The times that most tracks share.
std::vector<float> ChooseFrames(std::vector<Track> lines) {
  constexpr size_t kMostPerKey = 8;
  std::erase_if(lines, [](const Track& line) { return !line.Varies(0); });
  if (lines.empty()) return {};
  const Track& densest = *std::max_element(
      lines.begin(), lines.end(),
      [](const Track& a, const Track& b) { return a.times.size() < b.times.size(); });
  std::vector<float> all = KeyTimes(lines);
  return all.size() <= kMostPerKey * densest.times.size() ? all : densest.times;
}

// A straight line is farthest from a curve between its keys.
std::vector<float> TimesToMeasure(const std::vector<Track>& tracks,
                                  const std::vector<Track>& lines) {
  std::vector<float> keys = KeyTimes(lines);
  if (keys.empty()) return {0};
  if (std::none_of(tracks.begin(), tracks.end(),
                   [](const Track& track) {
                     return track.interpolation != Interpolation::kLinear && track.times.size() > 2;
                   }) &&
      keys.size() > 32)
    return keys;
  std::vector<float> times = {keys[0]};
  for (size_t i = 1; i < keys.size(); ++i)
    times.insert(times.end(), {std::lerp(keys[i - 1], keys[i], 0.5F), keys[i]});
  return times;
}

std::optional<Compressed> Encode(const std::vector<TrackCoder>& coders,
                                 const std::vector<float>& frames,
                                 const std::vector<double>& tolerances) {
  Compressed made{.buffer = std::string(AsBytes(frames))};
  made.clip.frame_count = static_cast<uint32_t>(frames.size());
  for (size_t i = 0; i < coders.size(); ++i) coders[i].AddTo(tolerances[i], made.clip, made.buffer);
  if (std::none_of(made.clip.codes.begin(), made.clip.codes.end(), [](const ChannelCode& code) {
        return code.layout == KeyLayout::kEveryFrame || code.layout == KeyLayout::kSomeFrames;
      })) {
    made.buffer.erase(0, AsBytes(frames).size());
    made.clip.frame_count = 0;
  }
  if (!LayOutKeys(made.clip)) return std::nullopt;
  made.buffer.resize(made.clip.buffer_size);
  return made;
}

}  // namespace

std::optional<Compressed> Compress(const NodeTree& tree, const std::vector<Track>& tracks,
                                   double error) {
  PoseError meter(tree, tracks);
  std::vector<Track> lines;
  std::vector<double> tolerances;
  std::vector<double> loosest;
  for (const Track& track : tracks) {
    const Leverage leverage = meter.LeverageOf(track);
    const double alone = error / leverage.metres;
    const bool is_weights = track.property == AnimatedProperty::kWeights;
    lines.push_back(Linearised(track, alone / (4 * leverage.sharers)));
    tolerances.push_back(is_weights ? 0.7 * error : alone / std::sqrt(leverage.sharers));
    loosest.push_back(2 * alone);
  }
  meter.SetTimes(TimesToMeasure(tracks, lines));
  const std::vector<float> frames = ChooseFrames(lines);
  std::vector<TrackCoder> coders;
  coders.reserve(lines.size());
  for (Track& line : lines) coders.emplace_back(std::move(line), frames);

  std::optional<Compressed> best;
  for (int round = 0; round < kMostRounds && (round <= kFreeRounds || !best); ++round) {
    std::optional<Compressed> made = Encode(coders, frames, tolerances);
    if (!made) break;
    const std::vector<double> errors = meter.Measure(ClipView(made->clip, made->buffer));
    if (*std::max_element(errors.begin(), errors.end()) <= error &&
        (!best || made->buffer.size() < best->buffer.size()))
      best = std::move(made);
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (tracks[i].property == AnimatedProperty::kWeights ||
          (round >= kFreeRounds && errors[i] <= error))
        continue;
      const double change = std::clamp(kAim * error / std::max(errors[i], error / 2), 0.3, 1.5);
      tolerances[i] = std::min(tolerances[i] * change, loosest[i]);
    }
  }
  if (best) best->clip.error = static_cast<float>(error);
  return best;
}

}  // namespace content
