#include "tests/models/fuzz_reader.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return content::FuzzReader(data, size, ".fbx");
}
