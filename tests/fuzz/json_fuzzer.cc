#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/status.h"

namespace content {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text = DecodeText({reinterpret_cast<const char*>(data), size});
  const absl::StatusOr<Json> value = ParseJson(text);
  if (!value.ok()) {
    CHECK(IsContentError(value.status()));
    return 0;
  }
  CHECK(value->begin < value->end && value->end <= text.size());
  const std::string written = WriteJson(*value);
  const absl::StatusOr<Json> again = ParseJson(written);
  CHECK(again.ok() && WriteJson(*again) == written);
  return 0;
}

}  // namespace content
