#include <webp/decode.h>

#include <cstdint>
#include <string_view>

#include "base/status.h"
#include "cooker/importers/image/image_importer.h"
#include "format/descriptor.h"

namespace content {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // A few bytes of WebP can be a valid image of a gigabyte, which would only make the run slow.
  constexpr int64_t kManyTexels = 1 << 16;
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, size, &width, &height) != 0 && int64_t{width} * height > kManyTexels)
    return 0;

  const ImportRequest request{.source = {reinterpret_cast<const char*>(data), size}};
  for (const TextureSettings& settings :
       {TextureSettings{.mips = false},
        TextureSettings{static_cast<TextureUsage>(size % 3), true, 24, size % 2 == 0},
        TextureSettings{.usage = static_cast<TextureUsage>(size % 3),
        .max_size = 24,
        .compression = size % 2 == 0 ? Compression::kNone : Compression::kBc,
        .quality = Quality::kFast,
        .bleed = true,
        .whole_blocks = true,
        .keep_16_bits = true,
        .compress_hdr = true,
        .unpack_files = true,
        .convert_files = size % 5 != 0}}) {
    const absl::StatusOr<ImportResult> result = ImportImage(request, settings);
    if (!result.ok()) {
      CHECK(IsContentError(result.status()) || absl::IsResourceExhausted(result.status()));
      break;
    }
    const ResourceRow& row = result->payloads[0].row;
    CHECK(DecodeRow(row.kind, EncodeRow(row)).ok());
    CHECK(CheckDescriptor(result->products[0].descriptor, {&row, 1}).ok());
    if (row.size > kManyTexels) break;
  }
  return 0;
}

}  // namespace content
