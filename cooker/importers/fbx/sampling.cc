#include "cooker/importers/fbx/sampling.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "cooker/importers/fbx/rotation.h"

namespace content::fbx {
namespace {

double FramesPerSecond(const Document& document) {
  // By the setting TimeMode. Zero is the custom rate.
  constexpr double kNtsc = 1000.0 / 1001;
  constexpr double kRates[] = {30, 120,        100,        60,         50,         48,   30,
                               30, 30 * kNtsc, 30 * kNtsc, 25,         24,         1000, 24 * kNtsc,
                               0,  96,         72,         60 * kNtsc, 120 * kNtsc};
  const Properties settings = document.settings();
  const double mode = std::clamp<double>(settings.Number("TimeMode", 0), 0, std::size(kRates) - 1);
  const double rate = kRates[static_cast<size_t>(mode)];
  return rate > 0 ? rate : std::clamp(settings.Number("CustomFrameRate", 30), 10.0, 1000.0);
}

struct Sample {
  double time = 0;
  std::vector<float> numbers;
};

glm::dquat QuaternionAt(const float* xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

// Whether `real` is where a player would be, at that share of the way. A number that is not finite
// passes, and is refused later.
bool IsNear(const SampledChannel& channel, const float* from, const float* to, double share,
            const float* real) {
  if (channel.property == AnimatedProperty::kRotation) {
    // Players disagree on the way round for half a turn.
    if (std::abs(glm::dot(QuaternionAt(from), QuaternionAt(to))) < 0.1) return false;
    const glm::dquat miss =
        glm::conjugate(glm::slerp(QuaternionAt(from), QuaternionAt(to), share)) *
        QuaternionAt(real);
    return !(2 * glm::length(glm::dvec3(miss.x, miss.y, miss.z)) > channel.tolerance);
  }
  for (size_t c = 0; c < channel.components; ++c) {
    const double size = std::max({std::abs(from[c]), std::abs(to[c]), std::abs(real[c])});
    const double tolerance = channel.property == AnimatedProperty::kScale
                                 ? channel.tolerance * std::max(size, 1e-3)
                                 : std::max(channel.tolerance, size * 1e-6);
    if (std::abs(from[c] + (double{to[c]} - from[c]) * share - real[c]) > tolerance) return false;
  }
  return true;
}

bool IsJump(const Sample& from, const Sample& to, double start) {
  return to.time - from.time < 1.5 * JumpDuration(to.time - start);
}

// A value that never changes keeps only its first and last key. One that only jumps becomes steps.
SourceChannel ChannelOf(const SampledChannel& channel, size_t offset,
                        const std::vector<Sample>& samples, double start) {
  const size_t width = channel.components;
  const auto changes = [&](size_t i) {
    const float* now = &samples[i].numbers[offset];
    return !std::equal(now, now + width, &samples[i - 1].numbers[offset]);
  };
  bool moves = false;
  bool only_jumps = true;
  for (size_t i = 1; i < samples.size(); ++i) {
    if (!changes(i)) continue;
    moves = true;
    only_jumps &= IsJump(samples[i - 1], samples[i], start);
  }
  std::vector<float> times;
  std::vector<float> values;
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto time = static_cast<float>(samples[i].time - start);
    if (i > 0 && (time <= times.back() || (only_jumps && i + 1 < samples.size() && !changes(i))))
      continue;
    times.push_back(time);
    const float* numbers = &samples[i].numbers[offset];
    // Of the two quaternions of a rotation, the one nearer to the last.
    const bool is_turned = channel.property == AnimatedProperty::kRotation && i > 0 &&
                           glm::dot(QuaternionAt(numbers), QuaternionAt(&values.end()[-4])) < 0;
    for (size_t c = 0; c < width; ++c) values.push_back(is_turned ? -numbers[c] : numbers[c]);
  }
  return {channel.node,
          channel.property,
          moves && only_jumps ? Interpolation::kStep : Interpolation::kLinear,
          static_cast<uint32_t>(width),
          std::make_shared<std::vector<float>>(std::move(times)),
          std::make_shared<std::vector<float>>(std::move(values))};
}

}  // namespace

Sampler::Sampler(Document& document, const Take& take)
    : document_(document), take_(take), frames_per_second_(FramesPerSecond(document)) {}

absl::StatusOr<std::vector<double>> Sampler::TimesOf(const std::vector<const Curve*>& curves) {
  std::vector<double> times = {take_.start, take_.stop};
  for (const Curve* curve : curves)
    RETURN_IF_ERROR(curve->AddTimes(take_.start, take_.stop, document_.allowance, times));
  for (double& time : times) time = std::clamp(time, take_.start, take_.stop);
  std::sort(times.begin(), times.end());
  times.erase(
      std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 1e-7; }),
      times.end());
  return times;
}

bool Sampler::AreNeighbouringFrames(double from, double to) const {
  const double frame = std::round(from * frames_per_second_);
  return std::abs(from * frames_per_second_ - frame) < 0.01 &&
         std::abs(to * frames_per_second_ - frame - 1) < 0.01;
}

absl::Status Sampler::AddChannels(const std::vector<const Curve*>& curves, size_t cost,
                                  const std::vector<SampledChannel>& channels,
                                  const Evaluate& evaluate, SourceAnimation& clip) {
  size_t width = 0;
  for (const SampledChannel& channel : channels) width += channel.components;
  const auto sample_at = [&](double time) {
    Sample sample{time, std::vector<float>(width)};
    evaluate(time, sample.numbers.data());
    return sample;
  };
  // The shares are uneven, so that whole turns do not hide between them.
  const auto strays = [&](const Sample& from, const Sample& to) {
    for (const double share : {0.5, 0.21, 0.77}) {
      const Sample real = sample_at(std::lerp(from.time, to.time, share));
      size_t at = 0;
      for (const SampledChannel& channel : channels) {
        if (!IsNear(channel, &from.numbers[at], &to.numbers[at], share, &real.numbers[at]))
          return true;
        at += channel.components;
      }
    }
    return false;
  };

  ASSIGN_OR_RETURN(const std::vector<double> times, TimesOf(curves));
  std::vector<Sample> samples;
  std::vector<Sample> ahead;
  for (const double time : times) {
    const bool is_settled = samples.empty() || AreNeighbouringFrames(samples.back().time, time);
    for (ahead.push_back(sample_at(time)); !ahead.empty();) {
      RETURN_IF_ERROR(document_.allowance.Take((width + cost) * sizeof(float)));
      if (!is_settled && !IsJump(samples.back(), ahead.back(), take_.start) &&
          strays(samples.back(), ahead.back())) {
        ahead.push_back(sample_at((samples.back().time + ahead.back().time) / 2));
      } else {
        samples.push_back(std::move(ahead.back()));
        ahead.pop_back();
      }
    }
  }
  size_t offset = 0;
  for (const SampledChannel& channel : channels)
    clip.channels.push_back(ChannelOf(channel, std::exchange(offset, offset + channel.components),
                                      samples, take_.start));
  return absl::OkStatus();
}

}  // namespace content::fbx
