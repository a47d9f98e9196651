#include "window.h"

#include <SDL2/SDL.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace viewer {

absl::StatusOr<std::unique_ptr<Window>> Window::Open(int width, int height, bool is_shown) {
  const auto failure = [] {
    return absl::UnavailableError(std::string("no OpenGL 4.5: ") + SDL_GetError());
  };
  if (!is_shown) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return failure();
  std::unique_ptr<Window> made(new Window);
  if (is_shown && std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen")
    return absl::UnavailableError("there is no display; write a picture with --png");
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  made->window_ = SDL_CreateWindow("viewer", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                   width, height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (made->window_ != nullptr) made->context_ = SDL_GL_CreateContext(made->window_);
  if (made->context_ == nullptr) return failure();
  SDL_GL_SetSwapInterval(1);
  glCreateFramebuffers(2, made->frames_);
  glCreateRenderbuffers(3, made->buffers_);
  return made;
}

Window::~Window() {
  if (context_ != nullptr) SDL_GL_DeleteContext(context_);
  SDL_Quit();
}

float Window::BeginFrame() {
  int width = 0;
  int height = 0;
  SDL_GL_GetDrawableSize(window_, &width, &height);
  if (width != width_ || height != height_) {
    width_ = width;
    height_ = height;
    glNamedRenderbufferStorageMultisample(buffers_[0], 4, GL_SRGB8_ALPHA8, width, height);
    glNamedRenderbufferStorageMultisample(buffers_[1], 4, GL_DEPTH_COMPONENT32F, width, height);
    glNamedRenderbufferStorage(buffers_[2], GL_SRGB8_ALPHA8, width, height);
    glNamedFramebufferRenderbuffer(frames_[0], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers_[0]);
    glNamedFramebufferRenderbuffer(frames_[0], GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffers_[1]);
    glNamedFramebufferRenderbuffer(frames_[1], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers_[2]);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, frames_[0]);
  glViewport(0, 0, width, height);
  glEnable(GL_FRAMEBUFFER_SRGB);
  return static_cast<float>(width) / static_cast<float>(height);
}

void Window::Resolve() const {
  glBlitNamedFramebuffer(frames_[0], frames_[1], 0, 0, width_, height_, 0, 0, width_, height_,
                         GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glDisable(GL_FRAMEBUFFER_SRGB);
}

bool Window::Show(Orbit& orbit) {
  Resolve();
  glBlitNamedFramebuffer(frames_[1], 0, 0, 0, width_, height_, 0, 0, width_, height_,
                         GL_COLOR_BUFFER_BIT, GL_NEAREST);
  SDL_GL_SwapWindow(window_);
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT ||
        (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
      return false;
    if (event.type == SDL_MOUSEWHEEL)
      orbit.zoom *= std::pow(0.9F, static_cast<float>(event.wheel.y));
    if (event.type != SDL_MOUSEMOTION || event.motion.state == 0) continue;
    orbit.yaw -= static_cast<float>(event.motion.xrel) / 200;
    orbit.pitch =
        std::clamp(orbit.pitch - static_cast<float>(event.motion.yrel) / 200, -1.1F, 1.1F);
  }
  return true;
}

absl::Status Window::WritePng(const std::string& path) const {
  Resolve();
  std::vector<uint8_t> pixels(size_t{3} * width_ * height_);
  glBindFramebuffer(GL_FRAMEBUFFER, frames_[1]);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width_, height_, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  if (const GLenum error = glGetError(); error != GL_NO_ERROR)
    return absl::InternalError("OpenGL error " + std::to_string(error));
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png(path.c_str(), width_, height_, 3, pixels.data(), 3 * width_) != 0)
    return absl::OkStatus();
  return absl::UnavailableError("cannot write " + path);
}

}  // namespace viewer
