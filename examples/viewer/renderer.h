// Draws a stage: the sky, then what is opaque, then what blends from far to near.

#ifndef CONTENT_EXAMPLES_VIEWER_RENDERER_H_
#define CONTENT_EXAMPLES_VIEWER_RENDERER_H_

#include <optional>

#include "gpu_cache.h"
#include "stage.h"
#include "window.h"

namespace viewer {

struct View {
  float aspect = 1;
  int height = 1;  // In pixels.
  Orbit orbit;
  float exposure = 1;
  std::optional<size_t> lod;  // Otherwise the coarsest that is right to a pixel.
  // What to look at, if the scene has no camera.
  std::array<glm::vec3, 2> subject{};
};

class Renderer {
 public:
  // Needs a context.
  static absl::StatusOr<Renderer> Make();

  void Draw(const Stage& stage, const View& view);

 private:
  struct Eye {
    glm::mat4 place{1};
    content::Camera camera;
  };
  struct Item {
    size_t node = 0;
    size_t submesh = 0;
    size_t level = 0;
    const content::Material* material = nullptr;
    float distance = 0;
  };

  static Eye FindEye(const Stage& stage, const View& view);
  static std::vector<Item> ListItems(const Stage& stage, const View& view, const Eye& eye);
  void SetSky(GLuint program, const Stage& stage, float exposure);
  void SetLights(const Stage& stage) const;
  void SetMaterial(const Stage& stage, const content::Material& material);
  void SetVertices(const content::Asset& mesh, const content::Submesh& submesh, bool is_skinned);
  void SetMorphs(const content::Asset& mesh, const content::Submesh& submesh,
                 std::span<const float> weights);
  void DrawItem(const Stage& stage, const Item& item);

  GpuCache cache_;
  GLuint mesh_program_ = 0;
  GLuint sky_program_ = 0;
  GLuint vertex_array_ = 0;
  GLuint storage_[3] = {};  // By their bindings in the vertex shader.
};

}  // namespace viewer

#endif  // CONTENT_EXAMPLES_VIEWER_RENDERER_H_
