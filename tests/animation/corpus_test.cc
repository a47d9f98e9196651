// Compares each compressed clip of the corpus with its floats, at times that the compressor never
// saw.

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "tests/animation/imported_clips.h"

namespace content {
namespace {

constexpr double kError = 1e-4;

struct Errors {
  size_t poses = 0;
  size_t beyond = 0;  // Poses with any point past the error.
  double worst = 0;
};

// In doubles, with none of the runtime's arithmetic: a node's origin, and 3 cm along each axis.
using Point = std::array<double, 3>;
Point Place(const Scene& scene, const std::vector<Transform>& pose, int32_t node, Point point) {
  for (; node >= 0; node = scene.nodes[node].parent) {
    const Transform& t = pose[node];
    const double x = t.rotation[0], y = t.rotation[1], z = t.rotation[2], w = t.rotation[3];
    const Point p = {point[0] * t.scale[0], point[1] * t.scale[1], point[2] * t.scale[2]};
    const Point c = {2 * (y * p[2] - z * p[1]), 2 * (z * p[0] - x * p[2]),
                     2 * (x * p[1] - y * p[0])};
    point = {t.translation[0] + p[0] + w * c[0] + y * c[2] - z * c[1],
             t.translation[1] + p[1] + w * c[1] + z * c[0] - x * c[2],
             t.translation[2] + p[2] + w * c[2] + x * c[1] - y * c[0]};
  }
  return point;
}

double PoseDistance(const Scene& scene, const std::array<std::vector<Transform>, 2>& poses) {
  double worst = 0;
  for (int32_t node = 0; node < std::ssize(scene.nodes); ++node) {
    for (const Point& point : {Point{0.03, 0, 0}, Point{0, 0.03, 0}, Point{0, 0, 0.03}}) {
      const Point a = Place(scene, poses[0], node, point);
      const Point b = Place(scene, poses[1], node, point);
      worst = std::max(worst, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    }
  }
  return worst;
}

Errors Compare(const ImportedClips& floats, const ImportedClips& codes) {
  Errors errors;
  std::mt19937 random(1);
  std::array<std::vector<Transform>, 2> poses;
  for (size_t clip = 0; clip < floats.clips.size(); ++clip) {
    for (auto& pose : poses)
      RestPose(floats.scene, pose = std::vector<Transform>(floats.scene.nodes.size()));
    const float duration = floats.clips[clip].clip().duration;
    for (size_t i = 0; i < std::max<size_t>(400 / floats.clips.size(), 40); ++i) {
      float time = std::uniform_real_distribution<float>(0, duration)(random);
      if (i % 2 == 0) time = std::round(time * 30) / 30;
      floats.Pose(clip, time, poses[0]);
      codes.Pose(clip, time, poses[1]);
      const double distance = PoseDistance(floats.scene, poses);
      ++errors.poses;
      errors.beyond += distance > kError ? 1 : 0;
      errors.worst = std::max(errors.worst, distance);
    }
  }
  return errors;
}

class ClipCorpusTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("CONTENT_CORPUS");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "CONTENT_CORPUS is not set";
    corpus_ = folder;
  }

  std::string corpus_;
};

TEST_P(ClipCorpusTest, EveryAnimatedFileIsCompressedWithinTheError) {
  size_t animated = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_)) {
    const std::string path = entry.path();
    if (!path.ends_with(".fbx") && !path.ends_with(".glb") && !path.ends_with(".gltf")) continue;
    const ImportedClips floats(path, {.bake_transforms = GetParam()});
    if (floats.clips.empty()) continue;
    ++animated;
    const ImportedClips codes(path, {.bake_transforms = GetParam(), .compress_clips = true});
    ASSERT_EQ(codes.clips.size(), floats.clips.size()) << path;
    EXPECT_EQ(codes.compressed.size(), floats.clips.size()) << path;
    const Errors errors = Compare(floats, codes);
    EXPECT_LE(errors.beyond * 100, errors.poses) << path;
    EXPECT_LE(errors.worst, 10 * kError) << path;
  }
  EXPECT_GT(animated, 100);
}

TEST_P(ClipCorpusTest, TheKnightsClipsTakeAFifth) {
  const ImportedClips codes(corpus_ + kKnight,
                            {.bake_transforms = GetParam(), .compress_clips = true});
  EXPECT_EQ(codes.compressed.size(), 76);
  EXPECT_LE(codes.bytes * 5, ImportedClips(corpus_ + kKnight, {}).bytes);
}

INSTANTIATE_TEST_SUITE_P(Baked, ClipCorpusTest, testing::Bool());

}  // namespace
}  // namespace content
