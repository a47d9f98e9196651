// KTX2 and DDS, which hold textures as a GPU wants them. These check that a
// file is whole, and give its row. Cube faces and a volume's slices count as layers. Safe on any
// input.

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILES_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "format/resource_table.h"

namespace content {

inline constexpr std::string_view kKtx2Signature = "\xABKTX 20\xBB\r\n\x1A\n";
inline constexpr std::string_view kDdsSignature = "DDS ";

absl::StatusOr<ResourceRow> DescribeKtx2(std::string_view bytes);
absl::StatusOr<ResourceRow> DescribeDds(std::string_view bytes);

// For a file that was described: "BC", "ETC", "ASTC" or "PVRTC", or "" if any GPU samples it or the
// game transcodes it.
std::string BlockFamilyOfKtx2(std::string_view bytes);
std::string BlockFamilyOfDds(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILES_H_
