#include "format/compressed_clip.h"

#include <cmath>

#include "base/status.h"
#include "base/text.h"
#include "format/clip_keys.h"
#include "format/framed.h"

namespace content {
namespace {

struct StoredClip {
  References references;
  float duration = 0;
  float error = 0;
  uint32_t frame_count = 0;
  std::string name;
  std::string table;
  Playback playback;

  void Description(auto& f) { f(duration, error, frame_count); }
  void Body(auto& f) { f(name, table, playback); }
};

// Two bits for each property of a node.
enum Presence : uint8_t { kAbsent, kIdentity, kUnchanging, kKeyed };

constexpr uint8_t kLayoutMask = 3;
constexpr uint8_t kStepped = 4;
constexpr uint32_t kMostWeights = 65536;

void WriteNumber(uint64_t number, ByteWriter& out) {
  for (; number >= 0x80; number >>= 7) out(static_cast<uint8_t>(number | 0x80));
  out(static_cast<uint8_t>(number));
}

uint64_t ReadNumber(ByteReader& in) {
  uint64_t number = 0;
  uint8_t byte = 0x80;
  for (int shift = 0; byte >= 0x80 && shift < 64; shift += 7) {
    in(byte);
    number |= uint64_t{byte & 0x7FU} << shift;
  }
  return number;
}

uint32_t ReadCount(ByteReader& in) {
  return static_cast<uint32_t>(std::min<uint64_t>(ReadNumber(in), UINT32_MAX));
}

// A rig's names start alike, so each takes its start from an earlier one.
void WriteName(std::string_view name, std::vector<std::string_view>& earlier, ByteWriter& out) {
  uint8_t shared = 0;
  uint8_t back = 0;
  for (size_t i = 0; i < std::min<size_t>(earlier.size(), UINT8_MAX); ++i) {
    const std::string_view start = earlier[earlier.size() - 1 - i].substr(0, UINT8_MAX);
    const auto size =
        std::mismatch(start.begin(), start.end(), name.begin(), name.end()).first - start.begin();
    if (size <= shared) continue;
    shared = static_cast<uint8_t>(size);
    back = static_cast<uint8_t>(i);
  }
  out(shared);
  if (shared > 0) out(back);
  WriteNumber(name.size() - shared, out);
  out.Raw(name.substr(shared));
  earlier.push_back(name);
}

bool ReadName(ByteReader& in, std::vector<std::string>& names) {
  uint8_t shared = 0;
  uint8_t back = 0;
  in(shared);
  if (shared > 0) in(back);
  if (shared > 0 && back >= names.size()) return false;
  std::string name = shared == 0 ? "" : names[names.size() - 1 - back].substr(0, shared);
  name += in.Raw(ReadCount(in));
  return in.ok() && IsUtf8(names.emplace_back(std::move(name)));
}

std::span<const ComponentCode> ComponentsOf(const CompressedClip& clip, size_t channel) {
  return {&clip.components[clip.codes[channel].first_component],
          CodedComponents(clip.channels[channel])};
}

Presence PresenceOf(const CompressedClip& clip, size_t channel) {
  if (clip.codes[channel].layout != KeyLayout::kConstant) return kKeyed;
  const std::span<const ComponentCode> components = ComponentsOf(clip, channel);
  const bool is_identity = clip.channels[channel].property != AnimatedProperty::kWeights &&
                           std::all_of(components.begin(), components.end(),
                                       [](const ComponentCode& one) { return one.least == 0; });
  return is_identity ? kIdentity : kUnchanging;
}

void WriteChannel(const CompressedClip& clip, size_t index, ByteWriter& out) {
  const ClipChannel& channel = clip.channels[index];
  const ChannelCode& code = clip.codes[index];
  const Presence presence = PresenceOf(clip, index);
  if (presence == kIdentity) return;
  if (channel.property == AnimatedProperty::kWeights) WriteNumber(channel.components, out);
  out(code.step_number);
  if (presence == kKeyed) {
    out(static_cast<uint8_t>(static_cast<uint8_t>(code.layout) |
                             (channel.interpolation == Interpolation::kStep ? kStepped : 0)));
    if (code.layout != KeyLayout::kEveryFrame) WriteNumber(channel.key_count, out);
    if (channel.property == AnimatedProperty::kRotation) out(code.base);
  }
  for (const ComponentCode& component : ComponentsOf(clip, index)) {
    const auto twice = static_cast<uint64_t>(component.least) << 1;
    WriteNumber(component.least < 0 ? ~twice : twice, out);
    if (presence == kKeyed) out(static_cast<uint8_t>(component.bits | component.finer << 6));
  }
}

bool ReadChannel(Presence presence, ClipChannel channel, ByteReader& in, CompressedClip& clip) {
  ChannelCode code{.first_component = static_cast<uint32_t>(clip.components.size())};
  channel.key_count = 1;
  if (channel.property == AnimatedProperty::kRotation) channel.components = 4;
  if (channel.property == AnimatedProperty::kWeights) {
    channel.components = ReadCount(in);
    if (presence == kIdentity || channel.components == 0 || channel.components > kMostWeights)
      return false;
  }
  if (presence != kIdentity) in(code.step_number);
  if (presence == kKeyed) {
    uint8_t flags = 0;
    in(flags);
    code.layout = static_cast<KeyLayout>(flags & kLayoutMask);
    if ((flags & kStepped) != 0) channel.interpolation = Interpolation::kStep;
    channel.key_count = code.layout == KeyLayout::kEveryFrame ? clip.frame_count : ReadCount(in);
    if (channel.property == AnimatedProperty::kRotation) in(code.base);
    if (flags > (kLayoutMask | kStepped) || code.layout == KeyLayout::kConstant) return false;
  }
  for (size_t c = 0; c < CodedComponents(channel) && in.ok(); ++c) {
    ComponentCode& component = clip.components.emplace_back();
    const uint64_t folded = presence == kIdentity ? 0 : ReadNumber(in);
    component.least = static_cast<int64_t>(folded % 2 == 1 ? ~(folded >> 1) : folded >> 1);
    if (presence == kKeyed) in(component.bits);
    component.finer = component.bits >> 6;
    component.bits &= 63;
  }
  clip.channels.push_back(std::move(channel));
  clip.codes.push_back(code);
  return in.ok();
}

bool ReadTable(std::string_view table, CompressedClip& clip) {
  std::vector<std::string> names;
  for (ByteReader in(table); in.remaining() > 0;) {
    ClipChannel channel;
    uint8_t presences = 0;
    in(channel.node, presences);
    if (!ReadName(in, names)) return false;
    channel.node_name = names.back();
    for (uint8_t property = 0; presences != 0; ++property, presences >>= 2) {
      channel.property = static_cast<AnimatedProperty>(property);
      const auto presence = static_cast<Presence>(presences & 3);
      if (presence != kAbsent && !ReadChannel(presence, channel, in, clip)) return false;
    }
  }
  return true;
}

}  // namespace

std::string EncodeCompressedClip(const CompressedClip& clip) {
  const std::vector<ClipChannel>& channels = clip.channels;
  ByteWriter table;
  std::vector<std::string_view> names;
  for (size_t first = 0, end = 0; first < channels.size(); first = end) {
    const ClipChannel& node = channels[first];
    uint8_t presences = 0;
    do {
      presences |= PresenceOf(clip, end) << 2 * static_cast<int>(channels[end].property);
      ++end;
    } while (end < channels.size() && channels[end].node == node.node &&
             channels[end].node_name == node.node_name &&
             channels[end].property > channels[end - 1].property);
    table(node.node, presences);
    WriteName(node.node_name, names, table);
    for (size_t i = first; i < end; ++i) WriteChannel(clip, i, table);
  }
  return EncodeFramed(AssetType::kCompressedClip,
                      StoredClip{clip.references, clip.duration, clip.error, clip.frame_count,
                                 clip.name, table.Take(), clip.playback});
}

absl::StatusOr<CompressedClip> DecodeCompressedClip(std::string_view bytes) {
  ASSIGN_OR_RETURN(StoredClip stored, DecodeFramed<StoredClip>(AssetType::kCompressedClip, bytes));
  CompressedClip clip{{std::move(stored.references),
                       stored.duration,
                       std::move(stored.name),
                       {},
                       std::move(stored.playback)},
                      stored.error,
                      stored.frame_count};
  if (!ReadTable(stored.table, clip) || !LayOutKeys(clip) || !std::isfinite(clip.error))
    return ContentError("clip-fields", "a channel's code is cut short or out of range");
  RETURN_IF_ERROR(CheckClipFields(clip));
  return clip;
}

absl::Status CheckCompressedClipRow(const CompressedClip& clip, const ResourceRow& row) {
  if (row.usage == BufferUsage::kStorage && row.stride == sizeof(float) &&
      row.size == clip.buffer_size)
    return absl::OkStatus();
  return ContentError("row-mismatch", Cat("the clip needs a storage buffer of stride 4 and ",
                                          clip.buffer_size, " bytes"));
}

}  // namespace content
