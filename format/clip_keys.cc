#include "format/clip_keys.h"

#include <bit>
#include <cmath>

#include "base/archive.h"
#include "base/diagnostic.h"

namespace content {
namespace {

float FloatAt(std::string_view floats, size_t index) {
  return LoadAt<float>(floats, index * sizeof(float));
}

float Dot(const Quaternion& a, const Quaternion& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Quaternion Normalised(const Quaternion& q) {
  const float length = std::sqrt(Dot(q, q));
  if (length == 0) return {0, 0, 0, 1};
  const float inverse = 1 / length;
  return {q[0] * inverse, q[1] * inverse, q[2] * inverse, q[3] * inverse};
}

Quaternion Multiply(const Quaternion& a, const Quaternion& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
          a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
          a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
          a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

float ShareOf(float time, float from, float to) {
  return time <= from ? 0 : time < to ? (time - from) / (to - from) : 1;
}

void SampleSpline(size_t components, std::string_view values, const KeyPair& keys, float span,
                  float* out) {
  const float t = keys.share;
  const float rise = t * t * (3 - 2 * t);
  for (size_t c = 0; c < components; ++c) {
    const auto at = [&](size_t key, size_t part) {
      return FloatAt(values, (3 * key + part) * components + c);
    };
    out[c] = at(keys.from, 1) * (1 - rise) + at(keys.to, 1) * rise +
             span * t * (1 - t) * (at(keys.from, 2) * (1 - t) - at(keys.to, 0) * t);
  }
}

uint64_t MaskBytes(uint32_t frame_count) { return (uint64_t{frame_count} + 6) / 8; }

KeyPair FindInMask(const CompressedClip& clip, const ClipChannel& channel, std::string_view buffer,
                   float time, const KeyPair& frame) {
  if (frame.from + 1 == clip.frame_count) return {channel.key_count - 1, channel.key_count - 1};
  const uint32_t block = frame.from / kFramesPerBlock;
  const uint32_t first = block * kFramesPerBlock;
  const uint32_t within = frame.from - first;
  const uint64_t last = uint64_t{1} << std::min(kFramesPerBlock, clip.frame_count - 1 - first);
  const uint64_t mask = LoadAt<uint64_t>(buffer, channel.times_at + first / 8) | last | 1;
  const uint64_t before = mask & ((uint64_t{2} << within) - 1);
  const uint32_t earlier_keys =
      block == 0 ? 0
                 : LoadAt<uint32_t>(buffer, channel.times_at + MaskBytes(clip.frame_count) +
                                                (block - 1) * sizeof(uint32_t));
  const uint32_t key = std::min(earlier_keys + std::popcount(before) - 1, channel.key_count - 2);
  return {key, key + 1,
          ShareOf(time, FloatAt(buffer, first + std::bit_width(before) - 1),
                  FloatAt(buffer, frame.from + 1 + std::countr_zero(mask >> (within + 1))))};
}

// Reads the components of one key in turn.
class KeyReader {
 public:
  KeyReader(const ClipChannel& channel, const ChannelCode& code, std::string_view buffer,
            uint32_t key)
      : buffer_(buffer), bit_(uint64_t{channel.values_at} * 8 + uint64_t{key} * code.key_bits) {}

  float Next(const ComponentCode& component) {
    const uint64_t word = LoadAt<uint64_t>(buffer_, bit_ / 8) >> (bit_ % 8);
    bit_ += component.bits;
    const auto number = static_cast<int64_t>(word & ((uint64_t{1} << component.bits) - 1));
    return component.offset + static_cast<float>(number) * component.step;
  }

  Quaternion NextRotation(const ComponentCode* components) {
    const float x = Next(components[0]);
    const float y = Next(components[1]);
    return FromStereographic(x, y, Next(components[2]));
  }

 private:
  std::string_view buffer_;
  uint64_t bit_;
};

// Returns false if a code is out of range.
bool CompleteCode(const ClipChannel& channel, ChannelCode& code,
                  std::span<ComponentCode> components) {
  code.key_bits = 0;
  code.value = {};
  for (size_t c = 0; c < components.size(); ++c) {
    ComponentCode& component = components[c];
    if (component.bits > kMostComponentBits || component.finer > code.step_number) return false;
    component.step = StepOf(code.step_number - component.finer);
    code.key_bits += component.bits;
    component.offset = static_cast<float>(static_cast<double>(component.least) * component.step +
                                          (channel.property == AnimatedProperty::kScale ? 1 : 0));
    if (c < 3) code.value[c] = component.offset;
  }
  if (channel.property == AnimatedProperty::kRotation)
    code.value = code.layout == KeyLayout::kConstant
                     ? FromStereographic(code.value[0], code.value[1], code.value[2])
                     : BaseRotation(code);
  return true;
}

std::vector<float> TimesOf(const CompressedClip& clip, size_t index, std::string_view buffer) {
  const ClipChannel& channel = clip.channels[index];
  const KeyLayout layout = clip.codes[index].layout;
  if (layout == KeyLayout::kConstant) return {0};
  const bool has_own = layout == KeyLayout::kOwnTimes;
  std::vector<float> times;
  for (uint32_t i = 0, count = has_own ? channel.key_count : clip.frame_count; i < count; ++i) {
    if (layout != KeyLayout::kSomeFrames || i + 1 == count ||
        (LoadAt<uint8_t>(buffer, channel.times_at + i / 8) >> (i % 8) & 1) != 0 || i == 0)
      times.push_back(FloatAt(buffer.substr(has_own ? channel.times_at : 0), i));
  }
  return times;
}

}  // namespace

Quaternion Slerp(const Quaternion& from, const Quaternion& to, float share) {
  // Past this a straight line is within a millionth of a radian of the arc.
  constexpr float kNearlyEqual = 0.9995F;
  const float cosine = Dot(from, to);
  float a = 1 - share;
  float b = share;
  if (std::abs(cosine) < kNearlyEqual) {
    const float angle = std::acos(std::abs(cosine));
    a = std::sin(a * angle);
    b = std::sin(b * angle);
  }
  if (cosine < 0) b = -b;
  return Normalised({a * from[0] + b * to[0], a * from[1] + b * to[1], a * from[2] + b * to[2],
                     a * from[3] + b * to[3]});
}

KeyPair FindKeys(std::string_view times, float time) {
  const auto count = static_cast<uint32_t>(times.size() / sizeof(float));
  uint32_t from = 0;
  for (uint32_t left = count; left > 1; left -= left / 2)
    from = FloatAt(times, from + left / 2) <= time ? from + left / 2 : from;
  if (from + 1 == count) return {from, from};
  return {from, from + 1, ShareOf(time, FloatAt(times, from), FloatAt(times, from + 1))};
}

void SampleFloats(const ClipChannel& channel, std::string_view times, std::string_view values,
                  float time, float* out) {
  KeyPair keys = FindKeys(times, time);
  const size_t components = channel.components;
  const bool is_rotation = channel.property == AnimatedProperty::kRotation;
  if (channel.interpolation == Interpolation::kStep) keys = {keys.from, keys.from};
  if (channel.interpolation == Interpolation::kCubicSpline) {
    SampleSpline(components, values, keys, FloatAt(times, keys.to) - FloatAt(times, keys.from),
                 out);
    if (is_rotation) std::copy_n(Normalised({out[0], out[1], out[2], out[3]}).begin(), 4, out);
  } else if (is_rotation) {
    const auto at = [&](size_t key) {
      return LoadAt<Quaternion>(values, key * sizeof(Quaternion));
    };
    std::copy_n(Slerp(at(keys.from), at(keys.to), keys.share).begin(), 4, out);
  } else {
    for (size_t c = 0; c < components; ++c) {
      const float from = FloatAt(values, keys.from * components + c);
      out[c] = from + (FloatAt(values, keys.to * components + c) - from) * keys.share;
    }
  }
}

void SampleFloats(const ClipChannel& channel, std::string_view buffer, float time, float* out) {
  SampleFloats(channel,
               buffer.substr(channel.times_at * sizeof(float), channel.key_count * sizeof(float)),
               buffer.substr(channel.values_at * sizeof(float)), time, out);
}

KeyPair FindFrames(const CompressedClip& clip, std::string_view buffer, float time) {
  if (clip.frame_count == 0) return {};
  return FindKeys(buffer.substr(0, clip.frame_count * sizeof(float)), time);
}

void SampleCodes(const CompressedClip& clip, size_t channel, std::string_view buffer, float time,
                 const KeyPair& frame, float* out) {
  const ClipChannel& own = clip.channels[channel];
  const ChannelCode& code = clip.codes[channel];
  if (code.layout == KeyLayout::kConstant && own.property != AnimatedProperty::kWeights) {
    for (size_t c = 0; c < 3; ++c) out[c] = code.value[c];
    if (own.property == AnimatedProperty::kRotation) out[3] = code.value[3];
    return;
  }
  KeyPair keys;
  if (code.layout == KeyLayout::kEveryFrame) keys = frame;
  if (code.layout == KeyLayout::kSomeFrames) keys = FindInMask(clip, own, buffer, time, frame);
  if (code.layout == KeyLayout::kOwnTimes)
    keys = FindKeys(buffer.substr(own.times_at, own.key_count * sizeof(float)), time);
  if (own.interpolation == Interpolation::kStep) keys.share = 0;

  const ComponentCode* components = &clip.components[code.first_component];
  KeyReader from(own, code, buffer, keys.from);
  KeyReader to(own, code, buffer, keys.to);
  if (own.property == AnimatedProperty::kRotation) {
    const Quaternion turn =
        Slerp(from.NextRotation(components), to.NextRotation(components), keys.share);
    std::copy_n(Multiply(code.value, turn).begin(), 4, out);
    return;
  }
  for (size_t c = 0; c < own.components; ++c) {
    const float start = from.Next(components[c]);
    out[c] = start + (to.Next(components[c]) - start) * keys.share;
  }
}

float StepOf(uint8_t number) {
  constexpr int kLeastExponent = -46;
  return std::ldexp(static_cast<float>(4 + number % 4), number / 4 + kLeastExponent);
}

Quaternion FromStereographic(float x, float y, float z) {
  const float scale = 2 / (1 + x * x + y * y + z * z);
  return {x * scale, y * scale, z * scale, scale - 1};
}

Quaternion BaseRotation(const ChannelCode& code) {
  const auto at = [&](size_t c) { return static_cast<float>(code.base[c]) / INT16_MAX; };
  return FromStereographic(at(0), at(1), at(2));
}

uint64_t MaskSize(uint32_t frame_count) {
  return MaskBytes(frame_count) + (frame_count - 2) / kFramesPerBlock * sizeof(uint32_t);
}

bool LayOutKeys(CompressedClip& clip) {
  // So that a word can be read at any key.
  constexpr uint64_t kPadding = sizeof(uint64_t);
  uint64_t size = uint64_t{clip.frame_count} * sizeof(float);
  for (size_t i = 0; i < clip.channels.size() && size <= UINT32_MAX; ++i) {
    ClipChannel& channel = clip.channels[i];
    ChannelCode& code = clip.codes[i];
    if (!CompleteCode(channel, code,
                      {&clip.components[code.first_component], CodedComponents(channel)}))
      return false;
    if (code.layout == KeyLayout::kConstant) continue;
    if (channel.key_count < 2 ||
        (code.layout != KeyLayout::kOwnTimes && channel.key_count > clip.frame_count))
      return false;
    channel.times_at = static_cast<uint32_t>(size);
    if (code.layout == KeyLayout::kSomeFrames) size += MaskSize(clip.frame_count);
    if (code.layout == KeyLayout::kOwnTimes) size += uint64_t{channel.key_count} * sizeof(float);
    channel.values_at = static_cast<uint32_t>(size);
    size += (uint64_t{channel.key_count} * code.key_bits + 7) / 8;
  }
  size = AlignUp(size + kPadding, sizeof(float));
  clip.buffer_size = static_cast<uint32_t>(size);
  return size <= UINT32_MAX;
}

absl::StatusOr<ExpandedClip> Expand(const CompressedClip& clip, std::string_view buffer) {
  constexpr size_t kMostFloats = size_t{1} << 28;
  ExpandedClip expanded{static_cast<const Clip&>(clip)};
  std::vector<float> floats;
  for (size_t i = 0; i < clip.channels.size(); ++i) {
    ClipChannel& channel = expanded.clip.channels[i];
    const std::vector<float> times = TimesOf(clip, i, buffer);
    if (floats.size() + times.size() * (1 + channel.components) > kMostFloats)
      return ContentError("limit-exceeded", "as floats, the clip is past the limit of 1 GiB");
    channel.key_count = static_cast<uint32_t>(times.size());
    channel.times_at = static_cast<uint32_t>(floats.size());
    floats.insert(floats.end(), times.begin(), times.end());
    channel.values_at = static_cast<uint32_t>(floats.size());
    for (const float time : times) {
      floats.resize(floats.size() + channel.components);
      SampleCodes(clip, i, buffer, time, FindFrames(clip, buffer, time),
                  &floats[floats.size() - channel.components]);
    }
  }
  expanded.buffer = AsBytes(floats);
  return expanded;
}

}  // namespace content
