// An OpenGL context and a frame to draw in, with or without a display.

#ifndef CONTENT_EXAMPLES_VIEWER_WINDOW_H_
#define CONTENT_EXAMPLES_VIEWER_WINDOW_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "opengl.h"

struct SDL_Window;

namespace viewer {

// What the mouse has done to the view.
struct Orbit {
  float yaw = 0;
  float pitch = 0;
  float zoom = 1;
};

class Window {
 public:
  static absl::StatusOr<std::unique_ptr<Window>> Open(int width, int height, bool is_shown);
  ~Window();

  // Binds the frame, at the window's size. Returns its aspect.
  float BeginFrame();
  int height() const { return height_; }

  // Shows the frame, and reads the mouse. False once the user closes the window.
  bool Show(Orbit& orbit);
  absl::Status WritePng(const std::string& path) const;

 private:
  Window() = default;
  void Resolve() const;

  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
  int width_ = 0;
  int height_ = 0;
  GLuint frames_[2] = {};  // One with four samples, and one that it is resolved to.
  GLuint buffers_[3] = {};
};

}  // namespace viewer

#endif  // CONTENT_EXAMPLES_VIEWER_WINDOW_H_
