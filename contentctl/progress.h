#ifndef CONTENT_CONTENTCTL_PROGRESS_H_
#define CONTENT_CONTENTCTL_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace content {

// A bar on a terminal, and a plain line every few seconds elsewhere. On standard error.
class ProgressBar {
 public:
  ~ProgressBar();
  void Show(uint64_t pending_sources);
  void ShowPacking(uint64_t done_bytes, uint64_t total_bytes);

 private:
  void Draw(std::string_view verb, const std::string& count, uint64_t done, uint64_t total);

  uint64_t total_ = 0;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace content

#endif  // CONTENT_CONTENTCTL_PROGRESS_H_
