// A pak's frame, and then everything in it.

#include <cstdint>
#include <string_view>

#include "base/status.h"
#include "container/digest.h"
#include "container/pak_file.h"
#include "container/validate.h"

namespace content {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Diagnostics faults;
  const Bytes bytes({reinterpret_cast<const char*>(data), size}, nullptr);
  const auto pak = PakFile::FromBytes("a.pak", bytes, PakFile::Checks::kAllButCrc, faults);
  const absl::StatusOr<Diagnostics> content_faults = ValidateContent(*pak);
  CHECK(content_faults.ok());
  if (faults.empty() && content_faults->empty()) CHECK(ContentDigest(*pak).ok());
  return 0;
}

}  // namespace content
