#include "cooker/importers/block/encoder_path.h"

namespace content {

const std::vector<EncoderPath>& EncoderPaths() {
  static const auto* const paths = [] {
    auto* found = new std::vector{PortablePath()};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) found->push_back(Avx2Path());
    if (__builtin_cpu_supports("avx512dq")) found->push_back(Avx512Path());
#endif
    return found;
  }();
  return *paths;
}

}  // namespace content
