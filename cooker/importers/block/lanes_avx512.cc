// The headers come in this order for the reason that lanes_avx2.cc gives.

#include <cstddef>
#include <cstdint>

#include "container/extract/bc7_layout.h"
#include "cooker/importers/block/encoder_path.h"

#ifdef __x86_64__

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq")
#endif

#include "cooker/importers/block/bc6h_search.h"
#include "cooker/importers/block/bc7_search.h"

namespace content {
namespace {

struct Avx512Lanes {
  static constexpr int kCount = 16;
  using Floats = float __attribute__((vector_size(64)));
  using Ints = int32_t __attribute__((vector_size(64)));

  // GCC 12 warns of an uninitialised value inside the forms that have no mask.
  static constexpr __mmask16 kAll = 0xFFFF;
  static Floats Min(Floats a, Floats b) { return _mm512_maskz_min_ps(kAll, a, b); }
  static Floats Max(Floats a, Floats b) { return _mm512_maskz_max_ps(kAll, a, b); }
  static Floats Sqrt(Floats a) { return _mm512_maskz_sqrt_ps(kAll, a); }
  static Floats Round(Floats a) {
    return _mm512_mask_roundscale_ps(a, kAll, a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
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

EncoderPath Avx512Path() { return {"AVX-512", SearchBc6h<Avx512Lanes>, SearchBc7<Avx512Lanes>}; }

}  // namespace content

#endif  // __x86_64__
