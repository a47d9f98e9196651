// What the files that implement content_views.h share.

#ifndef CONTENT_CLIENT_C_VIEWS_H_
#define CONTENT_CLIENT_C_VIEWS_H_

#include <algorithm>
#include <array>
#include <mutex>

#include "base/text.h"
#include "client/c_handles.h"
#include "client/content_views.h"
#include "format/unknown_types.h"

namespace content {

uint32_t Number(auto value) { return static_cast<uint32_t>(value); }

template <size_t N>
void CopyTo(float (&to)[N], const std::array<float, N>& from) {
  std::copy(from.begin(), from.end(), to);
}

void CopyTransform(const Transform& transform, auto& to) {
  CopyTo(to.translation, transform.translation);
  CopyTo(to.rotation, transform.rotation);
  CopyTo(to.scale, transform.scale);
}

template <class T>
const T* ValueOf(const content_asset& handle) {
  return handle.asset->As<T>();
}

template <>
inline const Clip* ValueOf<Clip>(const content_asset& handle) {
  const std::optional<ClipView> view = ClipOf(*handle.asset);
  return view ? &view->clip() : nullptr;
}

template <>
inline const Scene* ValueOf<Scene>(const content_asset& handle) {
  if (const auto* scene = handle.asset->As<Scene>()) return scene;
  std::call_once(handle.has_nodes, [&] {
    if (const auto* companion = handle.asset->As<ModelNodes>()) {
      handle.nodes = Scene{.references = companion->references,
                           .nodes = std::vector<ModelNode>(companion->nodes.size()),
                           .details = companion->nodes};
    } else if (absl::StatusOr<Scene> joined = NodesOf(*handle.asset); joined.ok()) {
      handle.nodes = *std::move(joined);
    }
  });
  return handle.nodes ? &*handle.nodes : nullptr;
}

// Gives what `view` returns for the asset's value.
template <class T>
int With(const content_asset* handle, const auto& view) {
  if (AnyIsNull(handle)) return CONTENT_FAILED;
  if (const T* value = ValueOf<T>(*handle)) return view(*value);
  const AssetInfo& info = handle->asset->info;
  return ToCode(absl::InvalidArgumentError(
      Cat(info.path.str(), " is a ", TypeLabel(info.type), ", which has no such view")));
}

int At(const auto& list, size_t index, const auto& view) {
  return index < list.size() ? view(list[index]) : PastTheLast();
}

}  // namespace content

#endif  // CONTENT_CLIENT_C_VIEWS_H_
