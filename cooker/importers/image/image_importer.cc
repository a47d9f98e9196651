#include "cooker/importers/image/image_importer.h"

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/jpeg.h"
#include "cooker/importers/image/png.h"
#include "cooker/importers/source_check.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {
namespace {

absl::StatusOr<SourceImage> Decode(std::string_view bytes, Diagnostics& warnings) {
  RETURN_IF_ERROR(CheckHasContent(bytes, "the image"));
  if (bytes.starts_with(kPngSignature)) return DecodePng(bytes);
  if (bytes.starts_with(kJpegSignature)) return DecodeJpeg(bytes, warnings);
  if (kPngSignature.starts_with(bytes) || kJpegSignature.starts_with(bytes)) {
    return TruncatedError("the image ends inside its signature");
  }
  if (bytes.starts_with(kPngSignature.substr(0, 4))) {
    return ContentError("invalid-image",
                        "the PNG's line endings were converted as if it were text; mark it as "
                        "binary in version control, and save it again");
  }
  return ContentError("unknown-image-format",
                      "the content is neither PNG nor JPEG; save it as one of those");
}

absl::StatusOr<ImportResult> Import(const ImportRequest& request) {
  Diagnostics warnings;
  ASSIGN_OR_RETURN(SourceImage image, Decode(request.source, warnings));
  ImportResult result = CookTexture(std::move(image), request.settings.texture);
  result.diagnostics = std::move(warnings);
  return result;
}

}  // namespace

Importer ImageImporter() {
  return {.name = kImageImporter,
          .version = Cat("1, ", PngLibraryVersion(), ", ", JpegLibraryVersion()),
          .makes = Importer::Makes::kTexture,
          .extensions = {".png", ".jpg", ".jpeg"},
          .import = Import};
}

}  // namespace content
