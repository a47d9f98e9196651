#ifndef CONTENT_CONTENTCTL_PROGRESS_H_
#define CONTENT_CONTENTCTL_PROGRESS_H_

#include <chrono>
#include <cstdint>

namespace content {

// A bar on a terminal, and a plain line every few seconds elsewhere. On standard error.
class ProgressBar {
 public:
  ~ProgressBar();
  void Show(uint64_t pending);

 private:
  uint64_t total_ = 0;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace content

#endif  // CONTENT_CONTENTCTL_PROGRESS_H_
