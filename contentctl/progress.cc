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

void ProgressBar::Show(uint64_t pending) {
  constexpr uint64_t kWidth = 30;
  total_ = std::max(total_, pending);
  if (total_ == 0) return;
  const std::string count = Cat(total_ - pending, " of ", Counted(total_, "source"));
  if (isatty(STDERR_FILENO) != 0) {
    const uint64_t filled = (total_ - pending) * kWidth / total_;
    std::fputs(Cat("\r[", std::string(filled, '#'), std::string(kWidth - filled, ' '), "] ", count,
                   "\033[K")
                   .c_str(),
               stderr);
    drawn_ = true;
  } else if (const auto now = std::chrono::steady_clock::now();
             now - last_line_ > std::chrono::seconds(5)) {
    std::fputs(Cat("cooked ", count, "\n").c_str(), stderr);
    last_line_ = now;
  }
}

}  // namespace content
