// A model file's nodes and clips, as the runtime plays them.

#ifndef CONTENT_TESTS_ANIMATION_IMPORTED_CLIPS_H_
#define CONTENT_TESTS_ANIMATION_IMPORTED_CLIPS_H_

#include <deque>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/model_importer.h"
#include "format/pose.h"

namespace content {

class ImportedClips {
 public:
  // A file that is refused has no clips.
  ImportedClips(const std::string& path, const ModelSettings& settings) {
    const std::string source = ReadFile(path).value();
    const auto read = [&](const std::string& name) -> absl::StatusOr<std::optional<std::string>> {
      const absl::StatusOr<std::string> bytes = ReadFile(JoinPath(DirName(path), name));
      return bytes.ok() ? std::optional(*bytes) : std::nullopt;
    };
    const ImportRequest request{source, read, AsciiLower(Extension(path))};
    result_ = (request.extension == ".fbx" ? ImportOtherModel : ImportGltf)(request, settings)
                  .value_or(ImportResult{});
    if (result_.products.empty()) return;
    scene = SceneOf(*DecodeModel(result_.products[0].descriptor),
                    *DecodeModelNodes(result_.products[0].companion));
    for (const Product& product : result_.products) {
      if (const auto floats = DecodeClip(product.descriptor); floats.ok())
        Add(product, floats_.emplace_back(*floats));
      if (const auto codes = DecodeCompressedClip(product.descriptor); codes.ok())
        Add(product, compressed.emplace_back(*codes));
    }
  }

  void Pose(size_t clip, float time, std::span<Transform> pose) const {
    clips[clip].Sample(time, targets[clip], pose);
  }

  Scene scene;
  std::vector<ClipView> clips;
  std::vector<std::vector<int32_t>> targets;
  std::deque<CompressedClip> compressed;
  size_t bytes = 0;

 private:
  void Add(const Product& product, const auto& clip) {
    const std::string& buffer = result_.payloads[clip.references.rows[0].index].bytes;
    clips.emplace_back(clip, buffer).Bind(scene, -1, targets.emplace_back(clip.channels.size()));
    bytes += product.descriptor.size() + buffer.size();
  }

  ImportResult result_;
  std::deque<Clip> floats_;
};

inline constexpr char kKnight[] = "/kit/kaykit-adventurers/Characters/gltf/Knight.glb";

}  // namespace content

#endif  // CONTENT_TESTS_ANIMATION_IMPORTED_CLIPS_H_
