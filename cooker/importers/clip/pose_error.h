// Measures a clip's error as the Animation Compression Library does: in the model's space, at
// points a little way from each node along its axes.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_POSE_ERROR_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_POSE_ERROR_H_

#include <span>
#include <vector>

#include "cooker/importers/clip/node_tree.h"
#include "cooker/importers/clip/track.h"
#include "format/pose.h"

namespace content {

// How far an error in one track can move a point.
struct Leverage {
  double metres = 1;   // For an error of one in its value.
  double sharers = 1;  // The most tracks that vary, on any way from a root to a leaf through it.
};

class PoseError {
 public:
  // The tracks must outlive it.
  PoseError(const NodeTree& tree, std::span<const Track> tracks);

  Leverage LeverageOf(const Track& track) const;

  // Samples the tracks at those times, or at as many of them as is affordable.
  void SetTimes(const std::vector<float>& times);
  // For each track, the greatest error at or below its node. The clip has a channel for each.
  std::vector<double> Measure(const ClipView& clip) const;

 private:
  // One that a track moves, or that lies above one.
  struct Node {
    int32_t parent = -1;
    Transform rest;
    double offset = 0;  // These two are the greatest that it has in the clip.
    double scale = 0;
    double model_scale = 0;
    double shell = 0;  // These two are in its own space.
    double reach = 0;
    double varying = 0;  // How many of its tracks do.
    double sharers = 0;
  };

  void ListNodes(const NodeTree& tree);
  void FindLeverage();
  void Place(std::span<const Transform> pose, glm::dmat4* matrices) const;

  std::span<const Track> tracks_;
  std::vector<Node> nodes_;         // Parents come first.
  std::vector<int32_t> positions_;  // For each of the tree's, its position there or -1.
  std::vector<float> times_;
  std::vector<glm::dmat4> expected_;  // For each time, each node's.
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_POSE_ERROR_H_
