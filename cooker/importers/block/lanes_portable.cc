#include <cmath>
#include <cstdint>

#include "cooker/importers/block/bc6h_search.h"
#include "cooker/importers/block/bc7_search.h"
#include "cooker/importers/block/encoder_path.h"

namespace content {
namespace {

// The compiler turns these into whatever the target has, down to scalar code.
struct PortableLanes {
  static constexpr int kCount = 4;
  using Floats = float __attribute__((vector_size(16)));
  using Ints = int32_t __attribute__((vector_size(16)));

  static Floats Min(Floats a, Floats b) { return a < b ? a : b; }
  static Floats Max(Floats a, Floats b) { return a > b ? a : b; }
  static Floats Sqrt(Floats a) {
    return Floats{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
  }
  // The sum has no bits left for a fraction.
  static Floats Round(Floats a) { return (a + 0x1.8p23F) - 0x1.8p23F; }
};

}  // namespace

EncoderPath PortablePath() {
  return {"portable", SearchBc6h<PortableLanes>, SearchBc7<PortableLanes>};
}

}  // namespace content
