#include "cooker/importers/clip/track_coder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/archive.h"
#include "cooker/importers/clip/node_tree.h"

namespace content {
namespace {

// A mask costs each track a bit for each frame, and a key for each block.
constexpr size_t kMostFramesPerKey = 20;
// A constant's bits are stored once, so it takes less of the error.
constexpr double kConstantShare = 0.25;

void AddStereographic(const glm::dquat& rotation, std::vector<double>& coded) {
  const glm::dquat q = glm::normalize(rotation.w < 0 ? -rotation : rotation);
  coded.insert(coded.end(), {q.x / (1 + q.w), q.y / (1 + q.w), q.z / (1 + q.w)});
}

Track Resampled(const Track& track, const std::vector<float>& times) {
  Track dense{
      track.node,       track.property, track.interpolation,
      track.components, times,          std::vector<float>(times.size() * track.components)};
  for (size_t i = 0; i < times.size(); ++i) track.At(times[i], &dense.values[i * track.components]);
  return dense;
}

class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_(out) {}

  void Add(uint64_t number, int bits) {
    pending_ |= number << count_;
    for (count_ += bits; count_ >= 8; count_ -= 8, pending_ >>= 8)
      out_.push_back(static_cast<char>(pending_));
  }
  void Finish() { Add(0, (8 - count_) % 8); }

 private:
  std::string& out_;
  uint64_t pending_ = 0;
  int count_ = 0;
};

}  // namespace

TrackCoder::TrackCoder(Track track, const std::vector<float>& frames)
    : track_(std::move(track)), is_rotation_(track_.property == AnimatedProperty::kRotation) {
  std::vector<float>& values = track_.values;
  for (size_t at = 0; at < values.size(); at += track_.components)
    spread_ = std::max(spread_, track_.Distance(values.data(), &values[at]));
  is_on_frames_ =
      spread_ > 0 && frames.size() <= kMostFramesPerKey * track_.times.size() &&
      std::includes(frames.begin(), frames.end(), track_.times.begin(), track_.times.end());
  if (is_on_frames_ && track_.times != frames) track_ = Resampled(track_, frames);
  if (!is_rotation_) {
    for (const float value : values)
      coded_.push_back(double{value} - (track_.property == AnimatedProperty::kScale ? 1 : 0));
    first_.assign(coded_.begin(), coded_.begin() + track_.components);
    return;
  }
  // From a key of its own, a joint that is a hinge turns about one axis, and needs one number.
  AddStereographic(ToQuaternion(values.data()), first_);
  for (size_t c = 0; c < 3; ++c)
    code_.base[c] = static_cast<int16_t>(std::lround(first_[c] * INT16_MAX));
  const glm::dquat undo = glm::conjugate(ToQuaternion(BaseRotation(code_).data()));
  for (size_t at = 0; at < values.size(); at += 4) {
    const glm::dquat relative = glm::normalize(undo * ToQuaternion(&values[at]));
    AddStereographic(relative, coded_);
    for (int c = 0; c < 4; ++c)
      values[at + c] =
          static_cast<float>(glm::dvec4(relative.x, relative.y, relative.z, relative.w)[c]);
  }
}

TrackCoder::Rounded TrackCoder::Round(std::span<const double> coded, double tolerance) const {
  constexpr double kMostSteps = 4e9;
  constexpr double kFarthest = 1e18;
  const size_t count = coded_components();
  // A component is out by a quarter of a step on average, and a rotation by four times its numbers.
  const double wanted = track_.property == AnimatedProperty::kWeights
                            ? tolerance
                            : tolerance * 1.8 / (is_rotation_ ? 4 : 1);
  Rounded rounded{0, std::vector<ComponentCode>(count), std::vector<uint32_t>(coded.size())};
  for (int bit = 128; bit > 0; bit /= 2) {
    if (StepOf(rounded.step_number | bit) <= wanted) rounded.step_number |= bit;
  }
  for (size_t c = 0; c < count; ++c) {
    double low = coded[c];
    double high = low;
    for (size_t at = c; at < coded.size(); at += count) {
      low = std::min(low, coded[at]);
      high = std::max(high, coded[at]);
    }
    const auto steps = [&](double value, int finer) {
      return std::clamp(std::round(value / StepOf(rounded.step_number - finer)), -kFarthest,
                        kFarthest);
    };
    const auto number = [&](double value, int finer) {
      return static_cast<uint32_t>(std::min(steps(value, finer) - steps(low, finer), kMostSteps));
    };
    // The finest step that takes no more bits.
    const auto bits = static_cast<uint8_t>(std::bit_width(number(high, 0)));
    uint8_t finer = bits == 0 ? 0 : std::min<uint8_t>(3, rounded.step_number);
    while (std::bit_width(number(high, finer)) > bits) --finer;
    rounded.components[c] = {static_cast<int64_t>(steps(low, finer)), bits, finer};
    for (size_t at = c; at < coded.size(); at += count)
      rounded.numbers[at] = number(coded[at], finer);
  }
  return rounded;
}

std::vector<float> TrackCoder::ValuesOf(const Rounded& rounded) const {
  const size_t count = coded_components();
  std::vector<float> values;
  for (size_t at = 0; at < rounded.numbers.size(); ++at) {
    const double step = StepOf(rounded.step_number - rounded.components[at % count].finer);
    const double steps =
        static_cast<double>(rounded.components[at % count].least) + rounded.numbers[at];
    values.push_back(
        static_cast<float>(steps * step + (track_.property == AnimatedProperty::kScale ? 1 : 0)));
    if (!is_rotation_ || at % count != 2) continue;
    float* xyz = &values.emplace_back() - 3;
    std::copy_n(FromStereographic(xyz[0], xyz[1], xyz[2]).begin(), 4, xyz);
  }
  return values;
}

// Each key reaches as far as a line from it stays within the tolerance.
std::vector<uint32_t> TrackCoder::ChooseKeys(const Rounded& rounded, double tolerance) const {
  const std::vector<float> values = ValuesOf(rounded);
  const std::vector<float>& times = track_.times;
  const size_t count = track_.components;
  std::vector<float> between(count);
  const auto spans = [&](size_t from, size_t to) {
    const float* a = &values[from * count];
    const float* b = &values[to * count];
    if (is_rotation_ && track_.interpolation == Interpolation::kLinear && track_.Distance(a, b) > 2)
      return false;
    for (size_t key = from + 1; key < to; ++key) {
      const float share = track_.interpolation == Interpolation::kStep
                              ? 0
                              : (times[key] - times[from]) / (times[to] - times[from]);
      if (is_rotation_) {
        std::copy_n(Slerp({a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]}, share).begin(), 4,
                    between.begin());
      } else {
        for (size_t c = 0; c < count; ++c) between[c] = a[c] + (b[c] - a[c]) * share;
      }
      if (track_.Distance(between.data(), &track_.values[key * count]) > tolerance) return false;
    }
    return true;
  };
  std::vector<uint32_t> keys = {0};
  for (uint32_t key = 1; key < times.size(); ++key) {
    if (key + 1 == times.size() || key % kFramesPerBlock == 0 || !spans(keys.back(), key + 1))
      keys.push_back(key);
  }
  return keys;
}

void TrackCoder::WriteTimes(KeyLayout layout, const std::vector<uint32_t>& keys,
                            std::string& buffer) const {
  if (layout == KeyLayout::kOwnTimes) {
    for (const uint32_t key : keys) buffer += Serialize(track_.times[key]);
  }
  if (layout != KeyLayout::kSomeFrames) return;
  std::string mask((track_.times.size() + 6) / 8, '\0');
  for (uint32_t i = 0; i + 1 < keys.size(); ++i) {
    mask[keys[i] / 8] = static_cast<char>(mask[keys[i] / 8] | 1 << keys[i] % 8);
    if (i > 0 && keys[i] % kFramesPerBlock == 0) mask += Serialize(i);
  }
  buffer += mask;
}

void TrackCoder::AddTo(double tolerance, CompressedClip& clip, std::string& buffer) const {
  const bool is_constant = spread_ <= tolerance * (1 - kConstantShare);
  const Rounded rounded =
      is_constant ? Round(first_, tolerance * kConstantShare) : Round(coded_, tolerance);
  ChannelCode& code = clip.codes.emplace_back(is_constant ? ChannelCode{} : code_);
  code.step_number = rounded.step_number;
  code.first_component = static_cast<uint32_t>(clip.components.size());
  clip.components.insert(clip.components.end(), rounded.components.begin(),
                         rounded.components.end());
  ClipChannel& channel = clip.channels.emplace_back(
      ClipChannel{.property = track_.property, .components = track_.components, .key_count = 1});
  if (is_constant) return;

  std::vector<uint32_t> keys = ChooseKeys(rounded, tolerance);
  size_t key_bits = 0;
  for (const ComponentCode& component : rounded.components) key_bits += component.bits;
  const auto frames = static_cast<uint32_t>(track_.times.size());
  code.layout = !is_on_frames_ ? KeyLayout::kOwnTimes
                : (frames - keys.size()) * key_bits > 8 * (MaskSize(frames) + 1)
                    ? KeyLayout::kSomeFrames
                    : KeyLayout::kEveryFrame;
  if (code.layout == KeyLayout::kEveryFrame) {
    keys.resize(frames);
    std::iota(keys.begin(), keys.end(), 0);
  }
  channel.interpolation = track_.interpolation;
  channel.key_count = static_cast<uint32_t>(keys.size());
  WriteTimes(code.layout, keys, buffer);
  BitWriter bits(buffer);
  for (const uint32_t key : keys) {
    for (size_t c = 0; c < coded_components(); ++c)
      bits.Add(rounded.numbers[key * coded_components() + c], rounded.components[c].bits);
  }
  bits.Finish();
}

}  // namespace content
