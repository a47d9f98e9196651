#ifndef CONTENT_CONTAINER_EXTRACT_GLB_WRITER_H_
#define CONTENT_CONTAINER_EXTRACT_GLB_WRITER_H_

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "container/container.h"

namespace content {

struct GlbOptions {
  // If set, gives the URI, percent-encoded, by which to name a texture. That texture is not read,
  // so it need not be in the container. An empty answer has it embedded after all.
  std::function<std::string(const AssetKey& texture)> texture_uri;
  size_t lod = 0;                      // A mesh that has fewer levels gives its last.
  Diagnostics* diagnostics = nullptr;  // If set, it is told of maps that glTF has no place for.
  bool marks_roles = false;            // Colliders and sockets say so, in an extension of our own.
  std::optional<AssetHandle> only_clip;  // In the place of its own. It may be from another file.
};

// A model, scene, mesh or lone material as binary glTF. Node i of the asset is node i of the file.
// Of the container it calls Resolve, with keys, for the names of parts, List for a model's clips,
// and the three Read methods.
absl::StatusOr<std::string> WriteGlb(const Container& container, const AssetInfo& asset,
                                     const GlbOptions& options = {});

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GLB_WRITER_H_
