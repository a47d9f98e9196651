// Uploads cooked bytes as they are. Each goes by its payload's hash, so a reload uploads only what
// has changed.

#ifndef CONTENT_EXAMPLES_VIEWER_GPU_CACHE_H_
#define CONTENT_EXAMPLES_VIEWER_GPU_CACHE_H_

#include <map>
#include <utility>

#include "content/client/asset_loader.h"
#include "content/format/material.h"
#include "content/format/texture.h"
#include "opengl.h"

namespace viewer {

class GpuCache {
 public:
  GLuint BufferOf(const content::Resource& resource);
  // Zero, with a message, for one that this GPU cannot sample.
  GLuint TextureOf(const content::Asset& asset);
  GLuint SamplerOf(const content::Sampler& sampler);

  // Deletes the buffers and textures that nothing has asked for since the last time.
  void Sweep();

 private:
  struct Entry {
    GLuint name = 0;
    bool is_used = true;
  };

  std::map<uint64_t, Entry> buffers_;
  std::map<std::tuple<uint64_t, content::TextureFormat, uint32_t, content::TextureShape>, Entry>
      textures_;
  std::vector<std::pair<content::Sampler, GLuint>> samplers_;
};

}  // namespace viewer

#endif  // CONTENT_EXAMPLES_VIEWER_GPU_CACHE_H_
