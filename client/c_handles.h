// What the C API's handles are, and what its source files share.

#ifndef CONTENT_CLIENT_C_HANDLES_H_
#define CONTENT_CLIENT_C_HANDLES_H_

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <optional>
#include <vector>

#include "client/asset_loader.h"
#include "client/content.h"
#include "format/scene.h"

// NOLINTBEGIN(readability-identifier-naming)
struct content_loader {
  content::AssetLoader loader;
};

struct content_asset {
  content::AssetRef asset;

  // Each is made when it is first asked for.
  mutable std::once_flag has_references;
  mutable std::vector<content::AssetHandle> references;
  mutable std::once_flag has_clips;
  mutable std::vector<content::AssetKey> clips;
  mutable std::once_flag has_nodes;
  mutable std::optional<content::Scene> nodes;
};
// NOLINTEND(readability-identifier-naming)

namespace content {

// These keep the message for content_error().
int ToCode(const absl::Status& status);
int ToCode(const absl::StatusOr<SourceId>& added, uint16_t* id);
int NullArgument();
int PastTheLast();

// Whether one is null, which is then the last failure.
bool AnyIsNull(const auto&... pointers) {
  return ((pointers == nullptr) || ...) && NullArgument() != CONTENT_OK;
}

inline AssetKey FromC(const content_key& key) { return std::bit_cast<AssetKey>(key); }
inline content_key ToC(const AssetKey& key) { return std::bit_cast<content_key>(key); }
inline content_bytes ToC(std::string_view bytes) { return {bytes.data(), bytes.size()}; }
content_asset_info ToC(const AssetInfo& info);

// As much of a caller's struct as both versions have, and zeros for the rest.
template <class T>
T Take(const T* given) {
  T value{};
  if (given != nullptr) std::memcpy(&value, given, std::min<size_t>(given->size, sizeof value));
  return value;
}

// Fills as much of a caller's struct as both versions have, and leaves its size.
template <class T>
int Give(T value, T* out) {
  if (AnyIsNull(out)) return CONTENT_FAILED;
  if (out->size <= sizeof out->size)
    return ToCode(absl::InvalidArgumentError("set the struct's size first"));
  value.size = out->size;
  std::memcpy(out, &value, std::min<size_t>(value.size, sizeof value));
  return CONTENT_OK;
}

}  // namespace content

#endif  // CONTENT_CLIENT_C_HANDLES_H_
