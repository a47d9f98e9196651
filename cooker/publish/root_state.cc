#include "cooker/publish/root_state.h"

#include <random>

#include "base/text.h"

namespace content {

std::string UniqueName(std::string_view extension) {
  std::random_device random;
  return Cat(absl::Hex(random(), absl::kZeroPad8), absl::Hex(random(), absl::kZeroPad8), extension);
}

}  // namespace content
