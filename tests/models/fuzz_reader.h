#ifndef CONTENT_TESTS_MODELS_FUZZ_READER_H_
#define CONTENT_TESTS_MODELS_FUZZ_READER_H_

#include <cstdint>
#include <cstdio>
#include <string>

#include "base/status.h"
#include "cooker/importers/model_importer.h"
#include "cooker/importers/testing/imported.h"

namespace content {

// Reads and cooks a file, which is also every other file that it names.
inline int FuzzReader(const uint8_t* data, size_t size, const char* extension) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  const auto result =
      ImportOtherModel({file, [&](const std::string&) { return std::string(file); }, extension},
                       {.linear_colors = size % 2 == 1});
  if (IsContentError(result.status())) return 0;
  const std::string outcome = Outcome(result);
  if (outcome != "ok") std::fprintf(stderr, "%s\n", outcome.c_str());
  CHECK(outcome == "ok");
  return 0;
}

}  // namespace content

#endif  // CONTENT_TESTS_MODELS_FUZZ_READER_H_
