// Keys and results, as a workstation and a cook server both make them.

#ifndef CONTENT_SERVER_TEAM_PROTOCOL_H_
#define CONTENT_SERVER_TEAM_PROTOCOL_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/jobs/team.h"
#include "server/team/blob.h"

namespace content {

// What a workstation said of one input.
struct InputState {
  enum class Kind : uint8_t { kAbsent, kPresent, kOutsideSources };
  Kind kind = Kind::kAbsent;
  Sha256Digest digest{};

  bool operator==(const InputState&) const = default;
  void Fields(auto& f) { f(kind, digest); }
};
using InputStates = std::map<std::string, InputState>;
using InputLists = std::vector<std::vector<std::string>>;

// A job without its source's XXH3, which anyone could forge.
std::string PortableJob(Job job);
Sha256Digest JobKey(const Job& job, const Sha256Digest& source);
Sha256Digest ResultKey(const Sha256Digest& job, const InputStates& inputs);

// A result says what it is the result of, so that no mix-up in a store can pass for it.
struct SharedResult {
  Sha256Digest job{};
  InputStates inputs;
  ImportResult imported;
  Hash128 payloads_hash;  // Of all their bytes. EncodeResult finds it.
};
inline constexpr uint64_t kMostResultBytes = UINT32_MAX;
std::string EncodeResult(const SharedResult& result);
// Gives the payloads' rows, and leaves their bytes, in order, as all that remains of `blob`.
absl::StatusOr<SharedResult> DecodeResult(BlobReader& blob);

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_PROTOCOL_H_
