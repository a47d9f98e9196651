#ifndef CONTENT_SERVER_SCENE_MESSAGE_H_
#define CONTENT_SERVER_SCENE_MESSAGE_H_

#include "absl/status/status.h"
#include "container/container.h"
#include "cooker/kinds/document/document_kinds.h"

namespace content {

namespace v1 {
class FlattenSceneResponse;
}

// Fills in the nodes, the closure within `content`, and the diagnostics.
absl::Status DescribePreview(const ScenePreview& preview, const Container& content,
                             v1::FlattenSceneResponse& response);

}  // namespace content

#endif  // CONTENT_SERVER_SCENE_MESSAGE_H_
