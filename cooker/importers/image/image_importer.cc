#include "cooker/importers/image/image_importer.h"

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/bmp.h"
#include "cooker/importers/image/exr.h"
#include "cooker/importers/image/gpu_files.h"
#include "cooker/importers/image/jpeg.h"
#include "cooker/importers/image/png.h"
#include "cooker/importers/image/psd.h"
#include "cooker/importers/image/stb_formats.h"
#include "cooker/importers/image/tiff.h"
#include "cooker/importers/image/webp.h"
#include "cooker/importers/source_check.h"
#include "cooker/importers/texture/texture_encoding.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {
namespace {

absl::Status NoKnownFormat(std::string_view bytes) {
  for (const std::string_view signature :
       {kPngSignature, kJpegSignature, kBmpSignature, kWebpSignature, kRadianceSignature,
        kExrSignature, kPsdSignature, kKtx2Signature, kDdsSignature}) {
    if (signature.starts_with(bytes)) return TruncatedError("the image ends inside its signature");
  }
  if (bytes.starts_with(kPngSignature.substr(0, 4)) ||
      bytes.starts_with(kKtx2Signature.substr(0, 8))) {
    return ContentError("invalid-image",
                        "the image's line endings were converted as if it were text; mark it as "
                        "binary in version control, and save it again");
  }
  return ContentError(
      "unknown-image-format",
      "the content is none of PNG, JPEG, TGA, BMP, WebP, PSD, TIFF, Radiance HDR, EXR, KTX2 "
      "and DDS; save it as one of those");
}

absl::StatusOr<SourceImage> Decode(std::string_view bytes, Diagnostics& warnings) {
  if (bytes.starts_with(kPngSignature)) return DecodePng(bytes);
  if (bytes.starts_with(kJpegSignature)) return DecodeJpeg(bytes, warnings);
  if (bytes.starts_with(kBmpSignature)) return DecodeBmp(bytes);
  if (bytes.starts_with(kWebpSignature) && (bytes.size() < 12 || bytes.substr(8, 4) == "WEBP"))
    return DecodeWebp(bytes);
  if (bytes.starts_with(kRadianceSignature)) return DecodeRadiance(bytes);
  if (bytes.starts_with(kExrSignature)) return DecodeExr(bytes);
  if (bytes.starts_with(kPsdSignature)) return DecodePsd(bytes, warnings);
  if (IsTiff(bytes)) return DecodeTiff(bytes, warnings);
  if (LooksLikeTga(bytes)) return DecodeTga(bytes);
  return NoKnownFormat(bytes);
}

}  // namespace

absl::StatusOr<ImportResult> ImportImage(const ImportRequest& request,
                                         const TextureSettings& settings) {
  const std::string_view bytes = request.source;
  RETURN_IF_ERROR(CheckHasContent(bytes, "the image"));
  if (const bool is_dds = bytes.starts_with(kDdsSignature);
      is_dds || bytes.starts_with(kKtx2Signature)) {
    ASSIGN_OR_RETURN(const ResourceRow row, is_dds ? DescribeDds(bytes) : DescribeKtx2(bytes));
    ImportResult result = PassTextureThrough(bytes, row, settings);
    result.findings = {is_dds ? BlockFamilyOfDds(bytes) : BlockFamilyOfKtx2(bytes)};
    return result;
  }
  Diagnostics warnings;
  ASSIGN_OR_RETURN(SourceImage image, Decode(bytes, warnings));
  ImportResult result = CookTexture(std::move(image), settings, request.threads);
  result.diagnostics = std::move(warnings);
  return result;
}

std::string ImageImporterVersion() {
  // tinyexr has no version to ask for; it reads only lossless formats.
  return Cat("3, ", PngLibraryVersion(), ", ", JpegLibraryVersion(), ", ", WebpLibraryVersion(),
             ", ", StbLibraryVersion(), ", ", TiffLibraryVersion(), ", ", TextureEncoderVersions());
}

}  // namespace content
