// The keys of one channel, for the sampler, the compressor and exporters. Each of these stays
// within a buffer whose row has been checked, whatever bytes that holds.

#ifndef CONTENT_FORMAT_CLIP_KEYS_H_
#define CONTENT_FORMAT_CLIP_KEYS_H_

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "format/compressed_clip.h"

namespace content {

using Quaternion = std::array<float, 4>;  // XYZW

// The rules that both types of clip share.
absl::Status CheckClipFields(const Clip& clip);

// Along the shorter arc.
Quaternion Slerp(const Quaternion& from, const Quaternion& to, float share);

// A time between two keys, or at the first or the last.
struct KeyPair {
  uint32_t from = 0;
  uint32_t to = 0;
  float share = 0;
};
// `times` holds at least one float.
KeyPair FindKeys(std::string_view times, float time);

// These write channel.components floats.
void SampleFloats(const ClipChannel& channel, std::string_view times, std::string_view values,
                  float time, float* out);
void SampleFloats(const ClipChannel& channel, std::string_view buffer, float time, float* out);
// `frame` is what FindFrames gives for the same time.
void SampleCodes(const CompressedClip& clip, size_t channel, std::string_view buffer, float time,
                 const KeyPair& frame, float* out);
KeyPair FindFrames(const CompressedClip& clip, std::string_view buffer, float time);

// With KeyLayout::kSomeFrames, each frame whose number is a multiple of this has a key. So the keys
// around any time are found in one word.
inline constexpr uint32_t kFramesPerBlock = 56;
inline constexpr uint8_t kMostComponentBits = 32;

inline size_t CodedComponents(const ClipChannel& channel) {
  return channel.property == AnimatedProperty::kRotation ? 3 : channel.components;
}
float StepOf(uint8_t number);
// The rotation whose XYZ / (1 + W) these are.
Quaternion FromStereographic(float x, float y, float z);
Quaternion BaseRotation(const ChannelCode& code);
// Of a mask of frames, with its counts of keys.
uint64_t MaskSize(uint32_t frame_count);

// Works out all that follows from the codes. False if one is out of range.
bool LayOutKeys(CompressedClip& clip);

// The same motion as a float clip, and its buffer.
struct ExpandedClip {
  Clip clip;
  std::string buffer;
};
absl::StatusOr<ExpandedClip> Expand(const CompressedClip& clip, std::string_view buffer);

}  // namespace content

#endif  // CONTENT_FORMAT_CLIP_KEYS_H_
