// Keys and blobs, as a workstation and a cook server both make them.

#ifndef CONTENT_SERVER_TEAM_PROTOCOL_H_
#define CONTENT_SERVER_TEAM_PROTOCOL_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/jobs/job.h"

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

struct NamedBytes {
  Sha256Digest name{};
  std::string bytes;
};
std::string PackBlob(std::string_view bytes);
// DataLoss if it fails its hash, and ResourceExhausted if it holds more than `limit` bytes.
absl::StatusOr<NamedBytes> UnpackBlob(std::string_view packed, uint64_t limit);

// A result says what it is the result of, so that no mix-up in a store can pass for it.
struct SharedResult {
  Sha256Digest job{};
  InputStates inputs;
  ImportResult imported;
};
inline constexpr uint64_t kMostResultBytes = UINT32_MAX;
std::string EncodeResult(const SharedResult& result);
absl::StatusOr<SharedResult> DecodeResult(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_PROTOCOL_H_
