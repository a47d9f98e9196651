// Between our types and the messages of team.proto, for both ends.

#ifndef CONTENT_SERVER_TEAM_CHUNKS_H_
#define CONTENT_SERVER_TEAM_CHUNKS_H_

#include <functional>
#include <string>
#include <string_view>

#include "base/archive.h"
#include "base/metrics/metrics.h"
#include "content/internal/v1/team.pb.h"
#include "server/team/protocol.h"

namespace content {

namespace api = internal::v1;

// Gives `write` messages that each hold a chunk, until it returns false.
template <class Message>
bool SendChunks(std::string_view blob, Message message,
                const std::function<bool(const Message&)>& write) {
  constexpr size_t kChunkSize = 512 << 10;
  for (bool last = false; !last; blob.remove_prefix(std::min(kChunkSize, blob.size()))) {
    last = blob.size() <= kChunkSize;
    message.mutable_chunk()->mutable_data()->assign(blob.substr(0, kChunkSize));
    message.mutable_chunk()->set_remaining(last ? 0 : blob.size() - kChunkSize);
    if (!write(message)) return false;
    Count(Counter::kBytesSent, message.chunk().data().size());
  }
  return true;
}

inline void ToWire(const InputState& state, api::InputAnswer* message) {
  if (state.kind == InputState::Kind::kPresent) message->set_sha256(Serialize(state.digest));
  message->set_outside_sources(state.kind == InputState::Kind::kOutsideSources);
}

inline InputState FromWire(const api::InputAnswer& message) {
  if (const auto digest = Deserialize<Sha256Digest>(message.sha256()))
    return {InputState::Kind::kPresent, *digest};
  return {message.outside_sources() ? InputState::Kind::kOutsideSources
                                    : InputState::Kind::kAbsent};
}

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_CHUNKS_H_
