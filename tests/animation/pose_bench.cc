// Usage: pose_bench CORPUS
// Times a pose of each of the Knight's clips, as floats and compressed.

#include <chrono>
#include <iostream>

#include "absl/strings/str_format.h"
#include "tests/animation/imported_clips.h"

namespace content {
namespace {

double NanosecondsForAPose(const ImportedClips& model) {
  constexpr int kPoses = 500;
  std::vector<Transform> pose(model.scene.nodes.size());
  const auto start = std::chrono::steady_clock::now();
  for (size_t clip = 0; clip < model.clips.size(); ++clip) {
    for (int i = 0; i < kPoses; ++i)
      model.Pose(clip,
                 model.clips[clip].clip().duration * static_cast<float>(i * 37 % kPoses) / kPoses,
                 pose);
  }
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(kPoses * model.clips.size());
}

void Run(const std::string& corpus) {
  const ImportedClips floats(corpus + kKnight, {});
  const ImportedClips codes(corpus + kKnight, {.compress_clips = true});
  std::array<std::vector<double>, 2> times;
  for (int run = 0; run < 7; ++run) {
    times[0].push_back(NanosecondsForAPose(codes));
    times[1].push_back(NanosecondsForAPose(floats));
  }
  for (std::vector<double>& list : times) std::sort(list.begin(), list.end());
  std::cout << "| The Knight's 76 clips | Compressed | Floats | Ratio | Target |\n| --- | --- | "
               "--- | --- | --- |\n"
            << absl::StrFormat("| Bytes, with descriptors | %d | %d | %.3f | ≤ 0.2 |\n",
                               codes.bytes, floats.bytes,
                               static_cast<double>(codes.bytes) / static_cast<double>(floats.bytes))
            << absl::StrFormat("| Sampling a pose | %.0f ns | %.0f ns | %.2f | ≤ 1.5 |\n",
                               times[0][3], times[1][3], times[0][3] / times[1][3]);
}

}  // namespace
}  // namespace content

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  content::Run(argv[1]);
  return 0;
}
