#include "contentctl/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "base/text.h"

namespace content {

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Show(uint64_t pending_sources) {
  total_ = std::max(total_, pending_sources);
  const uint64_t done = total_ - pending_sources;
  Draw("cooked", Cat(done, " of ", Counted(total_, "source")), done, total_);
}

void ProgressBar::ShowPacking(uint64_t done_bytes, uint64_t total_bytes) {
  if (std::chrono::steady_clock::now() - last_line_ > std::chrono::milliseconds(200))
    Draw("packed", Cat(done_bytes >> 20, " of ", total_bytes >> 20, " MiB"), done_bytes,
         total_bytes);
}

void ProgressBar::Draw(std::string_view verb, const std::string& count, uint64_t done,
                       uint64_t total) {
  constexpr uint64_t kWidth = 30;
  if (total == 0) return;
  const auto now = std::chrono::steady_clock::now();
  if (isatty(STDERR_FILENO) != 0) {
    const uint64_t filled = done * kWidth / total;
    std::fputs(Cat("\r[", std::string(filled, '#'), std::string(kWidth - filled, ' '), "] ", count,
                   "\033[K")
                   .c_str(),
               stderr);
    drawn_ = true;
    last_line_ = now;
  } else if (now - last_line_ > std::chrono::seconds(5)) {
    std::fputs(Cat(verb, " ", count, "\n").c_str(), stderr);
    last_line_ = now;
  }
}

}  // namespace content
