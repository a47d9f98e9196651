// Finds how few bits and keys a clip's tracks need to stay within an error.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_COMPRESS_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_COMPRESS_H_

#include <optional>
#include <string>
#include <vector>

#include "cooker/importers/clip/node_tree.h"
#include "cooker/importers/clip/track.h"
#include "format/compressed_clip.h"

namespace content {

struct Compressed {
  CompressedClip clip;  // It has only its keys: a channel for each track, with no node.
  std::string buffer;
};

// `error` is in metres, as PoseError measures it. A morph weight stays within the same number.
// Nothing if floats are too coarse for that, as they are very far from the origin.
std::optional<Compressed> Compress(const NodeTree& tree, const std::vector<Track>& tracks,
                                   double error);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_COMPRESS_H_
