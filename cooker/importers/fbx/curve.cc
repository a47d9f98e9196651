#include "cooker/importers/fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/status.h"

namespace content::fbx {
namespace {

using Key = Curve::Key;
using Way = Curve::Way;

// Times that are nearer than this are the same.
constexpr double kInstant = 1e-7;

enum Flag : uint32_t {
  kConstant = 0x2,
  kCubic = 0x8,
  kConstantNext = 0x100,
  kTensionTangent = 0x200,
  kUserTangent = 0x400,
  kClamp = 0x1000,
  kTimeIndependent = 0x2000,
  kClampProgressive = 0x4000,
  kWeightedOut = 0x1000000,
  kWeightedNextIn = 0x2000000,
  kVelocityOut = 0x10000000,
  kVelocityNextIn = 0x20000000,
};

// What a run of keys shares. By the kind of tangent, `data` starts with the slopes out of the key
// and into the next, with the biases of those, or with tension, continuity and bias. Then come two
// weights in one float's bits, and two velocities likewise.
struct Attribute {
  uint32_t flags = 0;
  std::array<float, 4> data{};

  uint32_t Half(size_t field, bool is_next) const {
    return std::bit_cast<uint32_t>(data[field]) >> (is_next ? 16 : 0) & 0xFFFF;
  }
  double Weight(bool is_next) const {
    return (flags & (is_next ? kWeightedNextIn : kWeightedOut)) == 0
               ? 1.0 / 3
               : std::min(Half(2, is_next) * 1e-4, 1.0);
  }
  bool HasVelocity() const {
    return ((flags & kVelocityOut) != 0 && Half(3, false) != 0) ||
           ((flags & kVelocityNextIn) != 0 && Half(3, true) != 0);
  }
};

absl::StatusOr<std::vector<Attribute>> ReadAttributes(const Record& curve, size_t count,
                                                      Document& document) {
  ASSIGN_OR_RETURN(const auto flags, document.Wholes(curve.Child("KeyAttrFlags")));
  ASSIGN_OR_RETURN(const auto data, document.Numbers(curve.Child("KeyAttrDataFloat")));
  ASSIGN_OR_RETURN(const auto runs, document.Wholes(curve.Child("KeyAttrRefCount")));
  // From version 7200, a text file has each float's bits as a whole number.
  const bool are_bits = document.file().is_text && document.file().version >= 7200 &&
                        std::all_of(data.begin(), data.end(), [](double number) {
                          return number == std::floor(number) && std::abs(number) < 5e9;
                        });
  std::vector<Attribute> attributes;
  for (size_t run = 0; run < std::min(flags.size(), runs.size()); ++run) {
    Attribute attribute{static_cast<uint32_t>(flags[run])};
    for (size_t i = 0; i < 4 && run * 4 + i < data.size(); ++i) {
      const double number = data[run * 4 + i];
      attribute.data[i] =
          are_bits ? std::bit_cast<float>(static_cast<uint32_t>(static_cast<int64_t>(number)))
                   : ToFloat(number);
    }
    attributes.insert(attributes.end(), std::min<uint64_t>(runs[run], count - attributes.size()),
                      attribute);
  }
  attributes.resize(count);
  return attributes;
}

// The straight line from one key to the next.
struct Chord {
  double duration = 0;  // Zero where there is no such key.
  double rise = 0;

  bool exists() const { return duration > 0; }
  double slope() const { return exists() ? rise / duration : 0; }
};

// MotionBuilder's bias, in percent, leans a tangent towards a neighbour. Past 500 it also steepens
// it.
double Steepening(double bias, double direction) {
  const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);
  return std::copysign(40 * excess * excess, direction);
}

double AutomaticSlope(const Key& key, Chord before, Chord after, uint32_t flags, double bias) {
  if ((flags & kClamp) != 0 &&
      ((before.exists() && before.rise == 0) || (after.exists() && after.rise == 0)))
    return 0;
  const bool leans = (flags & kTimeIndependent) == 0;
  if (!before.exists() || !after.exists()) {
    if ((flags & kClampProgressive) != 0) return 0;
    return before.slope() + after.slope() + (leans ? Steepening(bias, bias) : 0);
  }
  const double duration = before.duration + after.duration;
  double slope = (before.rise + after.rise) / duration;
  if (leans) {
    slope = (slope + std::lerp(before.slope(), after.slope(), before.duration / duration)) / 2;
    const double pull = (bias > 0 ? after : before).slope() - slope;
    slope += pull * std::abs(bias) / 100 + Steepening(bias, std::abs(pull) > 1e-5 ? pull : bias);
  }
  if ((flags & kClampProgressive) == 0) return slope;
  // No handle may pass the value of the key that it points to.
  const double sign = slope < 0 ? -1 : 1;
  const auto most = [&](Chord chord, double weight) {
    return weight > 0 ? std::max(sign * chord.slope() / weight, 0.0) : 0;
  };
  return sign * std::min({sign * slope, most(before, key.in.weight), most(after, key.out.weight)});
}

// Kochanek and Bartels's tangents.
void SetTensionSlopes(Key& key, Chord before, Chord after, const std::array<float, 4>& data) {
  const double scale = (1.0 - data[0]) * (before.exists() && after.exists() ? 0.5 : 1);
  const double past = scale * (1.0 + data[2]) * before.slope();
  const double coming = scale * (1.0 - data[2]) * after.slope();
  key.in.slope = past * (1.0 - data[1]) + coming * (1.0 + data[1]);
  key.out.slope = past * (1.0 + data[1]) + coming * (1.0 - data[1]);
}

// The key's tangent in has been set by the one before. Gives that of the next.
Curve::Tangent SetTangents(Key& key, Chord before, Chord after, const Attribute& attribute) {
  const uint32_t flags = attribute.flags;
  if ((flags & kConstant) != 0) {
    key.way = (flags & kConstantNext) != 0 ? Way::kHoldNext : Way::kHold;
    return {};
  }
  if ((flags & kCubic) == 0) return key.out = {after.slope()};
  key.way = Way::kCubic;
  key.out = {attribute.data[0], attribute.Weight(false)};
  if ((flags & kTensionTangent) != 0) {
    SetTensionSlopes(key, before, after, attribute.data);
    return {};
  }
  if ((flags & kUserTangent) == 0) {
    key.in.slope = AutomaticSlope(key, before, after, flags, -key.in.slope);
    key.out.slope = AutomaticSlope(key, before, after, flags, key.out.slope);
  }
  return {attribute.data[1], attribute.Weight(true)};
}

double Bezier(double b, double c, double d, double t) {
  const double u = 1 - t;
  return 3 * u * t * (u * b + t * c) + t * t * t * d;
}

double CubicAt(const Key& from, const Key& to, double time) {
  const double duration = to.time - from.time;
  const double share = (time - from.time) / duration;
  double t = share;
  if (from.out.weight != 1.0 / 3 || to.in.weight != 1.0 / 3) {
    t = 0.5;
    for (int step = 2; step < 36; ++step)
      t += std::ldexp(Bezier(from.out.weight, 1 - to.in.weight, 1, t) < share ? 1 : -1, -step);
  }
  const double rise = to.value - from.value;
  return from.value + Bezier(from.out.slope * from.out.weight * duration,
                             rise - to.in.slope * to.in.weight * duration, rise, t);
}

bool Repeats(int64_t letter) { return letter == 'R' || letter == 'M' || letter == 'A'; }

}  // namespace

double TicksPerSecond(const Document& document) {
  const Value& clock = document.file()
                           .root.Child("FBXHeaderExtension")
                           .Child("OtherFlags")
                           .Child("TCDefinition")
                           .At(0);
  constexpr int64_t kOldClock = 127;
  return clock.kind == Value::Kind::kAbsent || clock.whole == kOldClock ? 46186158000 : 141120000;
}

// A float must be able to tell its two ends apart.
double JumpDuration(double time) { return std::max(5e-4, std::abs(time) * 5e-7); }

absl::StatusOr<Curve> Curve::Read(const Object& object, Document& document) {
  const Record& record = *object.record;
  ASSIGN_OR_RETURN(const auto ticks, document.Numbers(record.Child("KeyTime")));
  ASSIGN_OR_RETURN(const auto values, document.Numbers(record.Child("KeyValueFloat")));
  if (ticks.size() != values.size()) return Damaged("a curve has not one value for each time");
  if (!std::all_of(ticks.begin(), ticks.end(), [](double tick) { return std::abs(tick) < 1e19; }) ||
      !std::is_sorted(ticks.begin(), ticks.end()))
    return Damaged("a curve has keys that go back in time");
  RETURN_IF_ERROR(document.allowance.Take(ticks.size() * sizeof(Key)));
  ASSIGN_OR_RETURN(const auto attributes, ReadAttributes(record, ticks.size(), document));

  Curve curve;
  std::vector<Key>& keys = curve.keys_;
  const double rate = TicksPerSecond(document);
  keys.reserve(ticks.size());
  for (size_t i = 0; i < ticks.size(); ++i) keys.push_back({ticks[i] / rate, ToFloat(values[i])});
  Chord before;
  for (size_t i = 0; i < keys.size(); ++i) {
    const bool is_last = i + 1 == keys.size();
    const Chord after =
        is_last ? Chord{}
                : Chord{keys[i + 1].time - keys[i].time, keys[i + 1].value - keys[i].value};
    const Tangent next = SetTangents(keys[i], before, after, attributes[i]);
    if (!is_last) keys[i + 1].in = next;
    curve.has_velocity_ |= !is_last && keys[i].way == Way::kCubic && attributes[i].HasVelocity();
    curve.may_jump_ |= after.rise != 0 && (keys[i].way < Way::kLine || !after.exists());
    curve.varies_ |= after.rise != 0 || (i > 0 && keys[i - 1].way == Way::kCubic &&
                                         (keys[i - 1].out.slope != 0 || keys[i].in.slope != 0));
    before = after;
  }
  for (const bool is_after : {false, true}) {
    const Record& outside = record.Child(is_after ? "Post-Extrapolation" : "Pre-Extrapolation");
    if (outside.children.empty() || !curve.varies_ || keys.back().time <= keys[0].time + kInstant)
      continue;
    const int64_t repeats = outside.Child("Repetition").At(0).whole;
    const bool is_endless = repeats <= 0 || repeats >= UINT32_MAX;
    curve.outside_[is_after] = {outside.Child("Type").At(0).whole,
                                is_endless ? INFINITY : static_cast<double>(repeats)};
    curve.may_jump_ |= curve.outside_[is_after].letter == 'R';
  }
  return curve;
}

double Curve::last_time() const {
  const auto [letter, repeats] = outside_[1];
  if (letter == 'K') return INFINITY;
  return keys_.back().time + (Repeats(letter) ? repeats * (keys_.back().time - first_time()) : 0);
}

double Curve::At(double time) const {
  if (!varies_) return keys_[0].value;
  if (time < first_time() - kInstant) return Beyond(time, false);
  return time > keys_.back().time + kInstant ? Beyond(time, true) : Between(time);
}

double Curve::Between(double time) const {
  const auto to = std::partition_point(keys_.begin() + 1, keys_.end(),
                                       [&](const Key& key) { return key.time <= time + kInstant; });
  const Key& from = to[-1];
  if (to == keys_.end() || time <= from.time + kInstant || from.way == Way::kHold)
    return from.value;
  if (from.way == Way::kHoldNext) return to->value;
  if (from.way == Way::kCubic) return CubicAt(from, *to, time);
  return std::lerp(from.value, to->value, (time - from.time) / (to->time - from.time));
}

double Curve::Beyond(double time, bool is_after) const {
  const Key& near = is_after ? keys_.back() : keys_.front();
  const Key& far = is_after ? keys_.front() : keys_.back();
  const auto [letter, repeats] = outside_[is_after];
  if (letter == 'K') return near.value + (is_after ? near.in : near.out).slope * (time - near.time);
  if (!Repeats(letter)) return near.value;
  const double period = near.time - far.time;
  const double laps = std::min((time - near.time) / period, repeats);
  const double done = std::min(std::floor(laps + kInstant / std::abs(period)), repeats - 1);
  const double into = (laps - done) * period;
  const bool is_backwards = letter == 'M' && std::fmod(done, 2) == 0;
  return Between(is_backwards ? near.time - into : far.time + into) +
         (letter == 'A' ? (done + 1) * (near.value - far.value) : 0);
}

void Curve::AddTime(double time, double start, std::vector<double>& times) const {
  times.push_back(time);
  if (!may_jump_) return;
  for (const double side : {-1, 1}) {
    const double beside = At(time + side * 10 * kInstant);
    if (std::abs(beside - At(time)) >
        100 * std::abs(At(time + side * 20 * kInstant) - beside) + 1e-9)
      times.push_back(time + side * JumpDuration(time - start));
  }
}

absl::Status Curve::AddTimes(double start, double stop, Allowance& allowance,
                             std::vector<double>& times) const {
  if (!varies_) return absl::OkStatus();
  const double period = keys_.back().time - first_time();
  const auto lap_at = [&](double time, bool is_after) {
    const auto [letter, repeats] = outside_[is_after];
    if (!Repeats(letter)) return 0.0;
    const double lap = std::floor((time - first_time()) / period);
    return is_after ? std::clamp(lap, 0.0, repeats) : std::clamp(lap, -repeats, 0.0);
  };
  const double first_lap = lap_at(start, start > first_time());
  const double laps = lap_at(stop, stop > first_time()) - first_lap + 1;
  RETURN_IF_ERROR(allowance.Take(static_cast<uint64_t>(
      std::min(laps * static_cast<double>(keys_.size() * sizeof(double)), 1e18))));
  for (int64_t i = 0; i < static_cast<int64_t>(laps); ++i) {
    const double lap = first_lap + static_cast<double>(i);
    const bool is_backwards = outside_[lap > 0].letter == 'M' && std::fmod(lap, 2) != 0;
    for (const Key& key : keys_) {
      const double time =
          lap * period + (is_backwards ? first_time() + keys_.back().time - key.time : key.time);
      if (time >= start - kInstant && time <= stop + kInstant) AddTime(time, start, times);
    }
  }
  return absl::OkStatus();
}

}  // namespace content::fbx
