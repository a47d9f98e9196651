#include "cooker/importers/clip/track.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "format/clip_keys.h"

namespace content {
namespace {

constexpr int kMostHalvings = 10;
constexpr double kWidestTurn = 1.5;

// As a ClipChannel has it: the tangent in, the value, and the tangent out.
void AddSplineKey(const Track& track, float time, std::vector<float>& values) {
  const size_t count = track.components;
  const KeyPair keys = FindKeys(AsBytes(track.times), time);
  const float* from = &track.values[3 * count * keys.from];
  if (time == track.times[keys.from]) {
    values.insert(values.end(), from, from + 3 * count);
    return;
  }
  const float* to = &track.values[3 * count * keys.to];
  const bool is_between = time > track.times[keys.from] && keys.to != keys.from;
  const double span = track.times[keys.to] - track.times[keys.from];
  const double t = keys.share;
  values.resize(values.size() + 3 * count);
  float* key = &values[values.size() - 3 * count];
  for (size_t c = 0; c < count; ++c) {
    key[count + c] = from[count + c];
    if (!is_between) continue;
    const double rise = double{to[count + c]} - from[count + c];
    const double out = from[2 * count + c];
    const double in = to[c];
    key[count + c] += static_cast<float>(rise * t * t * (3 - 2 * t) +
                                         span * t * (1 - t) * (out * (1 - t) - in * t));
    key[c] = key[2 * count + c] = static_cast<float>(
        6 * rise * t * (1 - t) / span + out * (1 - t) * (1 - 3 * t) + in * t * (3 * t - 2));
  }
}

bool IsStraight(const Track& track, float from, float to, double tolerance) {
  Track line{0,          track.property, Interpolation::kLinear, track.components,
             {from, to}, track.At(from)};
  for (const float value : track.At(to)) line.values.push_back(value);
  if (track.property == AnimatedProperty::kRotation &&
      track.Distance(line.values.data(), &line.values[4]) > kWidestTurn)
    return false;
  if (track.interpolation == Interpolation::kLinear) return true;
  for (const float share : {0.2F, 0.5F, 0.8F}) {
    const float time = std::lerp(from, to, share);
    if (track.Distance(track.At(time).data(), line.At(time).data()) > tolerance) return false;
  }
  return true;
}

void AddTimesUpTo(const Track& track, float to, double tolerance, int halvings,
                  std::vector<float>& times) {
  const float from = times.back();
  const float middle = std::lerp(from, to, 0.5F);
  if (halvings == kMostHalvings || middle <= from || middle >= to ||
      IsStraight(track, from, to, tolerance))
    return times.push_back(to);
  AddTimesUpTo(track, middle, tolerance, halvings + 1, times);
  AddTimesUpTo(track, to, tolerance, halvings + 1, times);
}

}  // namespace

void Track::At(float time, float* value) const {
  SampleFloats({.property = property, .interpolation = interpolation, .components = components},
               AsBytes(times), AsBytes(values), time, value);
}

std::vector<float> Track::At(float time) const {
  std::vector<float> value(components);
  At(time, value.data());
  return value;
}

void Track::Apply(float time, Transform& transform) const {
  if (property == AnimatedProperty::kTranslation) At(time, transform.translation.data());
  if (property == AnimatedProperty::kRotation) At(time, transform.rotation.data());
  if (property == AnimatedProperty::kScale) At(time, transform.scale.data());
}

double Track::Distance(const float* a, const float* b) const {
  double apart = 0;
  double opposed = 0;
  double most = 0;
  for (size_t c = 0; c < components; ++c) {
    const double difference = double{a[c]} - b[c];
    const double sum = double{a[c]} + b[c];
    apart += difference * difference;
    opposed += sum * sum;
    most = std::max(most, std::abs(difference));
  }
  if (property == AnimatedProperty::kRotation) return 2 * std::sqrt(std::min(apart, opposed));
  return property == AnimatedProperty::kWeights ? most : std::sqrt(apart);
}

bool Track::Varies(double tolerance) const {
  if (interpolation == Interpolation::kCubicSpline)
    return Linearised(*this, tolerance).Varies(tolerance);
  for (size_t at = components; at < values.size(); at += components) {
    if (Distance(values.data(), &values[at]) > tolerance) return true;
  }
  return false;
}

Track Cut(const Track& track, float from, float to) {
  // A key that rounding has put just beside an end is at that end.
  const float near = 1e-5F * std::max(1.0F, to / 10);
  const auto snapped = [&](float time) {
    const auto key = std::lower_bound(track.times.begin(), track.times.end(), time - near);
    return key != track.times.end() && *key <= time + near ? *key : time;
  };
  std::vector<float> times = {snapped(from)};
  const float last = snapped(to);
  for (const float time : track.times) {
    if (time > times[0] && time < last) times.push_back(time);
  }
  if (track.times.size() > 1 && last > times[0]) times.push_back(last);

  Track cut{track.node, track.property, track.interpolation, track.components};
  for (const float time : times) {
    const float moved = time == times[0] ? 0 : time == last ? to - from : time - from;
    cut.times.push_back(
        cut.times.empty() ? 0 : std::max(moved, std::nextafter(cut.times.back(), INFINITY)));
    if (track.interpolation != Interpolation::kCubicSpline) {
      for (const float value : track.At(time)) cut.values.push_back(value);
      continue;
    }
    AddSplineKey(track, time, cut.values);
    // A spline is flat before its first key and after its last.
    float* key = &cut.values[cut.values.size() - size_t{3} * track.components];
    if (time <= track.times.front()) std::fill_n(key, track.components, 0);
    if (time >= track.times.back())
      std::fill_n(key + size_t{2} * track.components, track.components, 0);
  }
  return cut;
}

Track Linearised(const Track& track, double tolerance) {
  if (track.interpolation == Interpolation::kStep ||
      (track.interpolation == Interpolation::kLinear &&
       track.property != AnimatedProperty::kRotation))
    return track;
  Track line{
      track.node, track.property, Interpolation::kLinear, track.components, {track.times[0]}};
  for (size_t key = 1; key < track.times.size(); ++key)
    AddTimesUpTo(track, track.times[key], tolerance, 0, line.times);
  line.values.resize(line.times.size() * track.components);
  for (size_t key = 0; key < line.times.size(); ++key)
    track.At(line.times[key], &line.values[key * track.components]);
  return line;
}

std::vector<float> KeyTimes(std::span<const Track> tracks) {
  std::vector<float> times;
  const std::vector<float>* last = nullptr;
  for (const Track& track : tracks) {
    if (track.times.size() == 1 || (last != nullptr && *last == track.times)) continue;
    last = &track.times;
    times.insert(times.end(), last->begin(), last->end());
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

}  // namespace content
