// Assets whose meaning is the game's own.

#ifndef CONTENT_FORMAT_GAME_DATA_H_
#define CONTENT_FORMAT_GAME_DATA_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

// A file's bytes, in one storage buffer.
struct RawAsset {
  References references;
  uint64_t size = 0;

  void Description(auto& f) { f(size); }
  void Body(auto& /*f*/) {}
};

std::string EncodeRawAsset(const RawAsset& raw);
absl::StatusOr<RawAsset> DecodeRawAsset(std::string_view bytes);
absl::Status CheckRawRow(const RawAsset& raw, const ResourceRow& row);

struct DataAsset {
  References references;
  std::string json;  // Each "$ref" in it is a key of the handles, or null if it did not resolve.

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(json); }
};

std::string EncodeDataAsset(const DataAsset& data);
absl::StatusOr<DataAsset> DecodeDataAsset(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_GAME_DATA_H_
