// The main of a fuzzer that runs as a test: gives it each file named, whole and cut short.

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
  constexpr size_t kCuts = 16;
  for (int index = 1; index < argc; ++index) {
    std::fprintf(stderr, "replaying %s\n", argv[index]);
    std::ifstream file(argv[index], std::ios::binary);
    if (!file) return 1;
    const std::vector<char> seed(std::istreambuf_iterator<char>(file), {});
    for (size_t cut = kCuts; cut > 0; --cut) {
      // A block of its own, so that a sanitizer sees a read past the end.
      const std::vector<uint8_t> input(seed.data(), seed.data() + seed.size() * cut / kCuts);
      LLVMFuzzerTestOneInput(input.data(), input.size());
    }
  }
  return argc > 1 ? 0 : 1;
}
