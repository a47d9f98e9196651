// Only templates of Avx2Lanes are compiled for AVX2. Every other header that they use comes first,
// or the linker could give the rest of the program an AVX2 copy of an inline function.

#include <cstddef>
#include <cstdint>

#include "container/extract/bc7_layout.h"
#include "cooker/importers/block/encoder_path.h"

#ifdef __x86_64__

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "cooker/importers/block/bc6h_search.h"
#include "cooker/importers/block/bc7_search.h"

namespace content {
namespace {

struct Avx2Lanes {
  static constexpr int kCount = 8;
  using Floats = float __attribute__((vector_size(32)));
  using Ints = int32_t __attribute__((vector_size(32)));

  static Floats Min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
  static Floats Max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
  static Floats Sqrt(Floats a) { return _mm256_sqrt_ps(a); }
  static Floats Round(Floats a) {
    return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
};

}  // namespace
}  // namespace content

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace content {

EncoderPath Avx2Path() { return {"AVX2", SearchBc6h<Avx2Lanes>, SearchBc7<Avx2Lanes>}; }

}  // namespace content

#endif  // __x86_64__
