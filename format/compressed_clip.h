// A clip whose keys are whole numbers of a few bits each. Play it through pose.h. docs/formats.md
// explains the codes, which a game has no need to read.

#ifndef CONTENT_FORMAT_COMPRESSED_CLIP_H_
#define CONTENT_FORMAT_COMPRESSED_CLIP_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/animation.h"

namespace content {

enum class KeyLayout : uint8_t { kConstant, kEveryFrame, kSomeFrames, kOwnTimes };

// A key holds this many bits for the component, whose value is (least + those) * its step.
struct ComponentCode {
  int64_t least = 0;
  uint8_t bits = 0;
  uint8_t finer = 0;  // Its step's number is this much below its channel's: 0 to 3.

  // These follow from the rest.
  float step = 0;
  float offset = 0;
};

struct ChannelCode {
  KeyLayout layout = KeyLayout::kConstant;
  uint8_t step_number = 0;
  std::array<int16_t, 3> base{};  // The rotation that a rotation's keys are relative to.
  uint32_t first_component = 0;   // A position in CompressedClip::components.

  // These follow from the rest.
  uint32_t key_bits = 0;
  std::array<float, 4> value{};  // Of a constant, or else of the base.
};

// Its channels are linear or stepped, and their times_at and values_at count bytes.
struct CompressedClip : Clip {
  float error = 0;                 // In metres, as it was set.
  uint32_t frame_count = 0;        // The buffer starts with their times.
  std::vector<ChannelCode> codes;  // One for each channel.
  std::vector<ComponentCode> components;
  uint32_t buffer_size = 0;
};

std::string EncodeCompressedClip(const CompressedClip& clip);
absl::StatusOr<CompressedClip> DecodeCompressedClip(std::string_view bytes);
absl::Status CheckCompressedClipRow(const CompressedClip& clip, const ResourceRow& row);

}  // namespace content

#endif  // CONTENT_FORMAT_COMPRESSED_CLIP_H_
