// Cooks a DDS or KTX2 file: as it is, unpacked into a texture like any other, or encoded again.
// Safe on any input.

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILE_IMPORT_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILE_IMPORT_H_

#include <string_view>

#include "cooker/importers/importer.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// A finding is this and the family of the file's blocks, if it has any.
inline constexpr char kBlocksFinding[] = "blocks ";
inline constexpr char kEncodedAgainFinding[] = "encoded again";

bool IsGpuFile(std::string_view bytes);

absl::StatusOr<ImportResult> ImportGpuFile(std::string_view bytes, const TextureSettings& settings,
                                           const ThreadShare& threads);

// The largest mip of one that is a plain 2D texture.
absl::StatusOr<SourceImage> DecodeGpuFile(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_GPU_FILE_IMPORT_H_
