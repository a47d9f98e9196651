#ifndef CONTENT_COOKER_IMPORTERS_GLTF_GLB_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_GLB_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"

namespace content::gltf {

// Views into the file.
struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

// Also true of a file that ends inside the magic number.
bool IsGlb(std::string_view file);

// Safe on any input.
absl::StatusOr<Chunks> SplitGlb(std::string_view file);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_GLB_H_
