#include "cooker/importers/image/image_importer.h"

#include <functional>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/bmp.h"
#include "cooker/importers/image/cube_lut.h"
#include "cooker/importers/image/exif.h"
#include "cooker/importers/image/exr.h"
#include "cooker/importers/image/gpu_file_import.h"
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

// Null for any other bytes.
using ImageDecoder = std::function<absl::StatusOr<SourceImage>(std::string_view bytes)>;
ImageDecoder DecoderOf(std::string_view bytes, bool keep_bits, Diagnostics& warnings) {
  const auto warning = [&](auto decode) {
    return [&warnings, decode](std::string_view file) { return decode(file, warnings); };
  };
  if (bytes.starts_with(kPngSignature))
    return [=](std::string_view file) { return DecodePng(file, keep_bits); };
  if (bytes.starts_with(kJpegSignature)) return warning(DecodeJpeg);
  if (bytes.starts_with(kBmpSignature)) return DecodeBmp;
  if (bytes.starts_with(kWebpSignature) && (bytes.size() < 12 || bytes.substr(8, 4) == "WEBP"))
    return DecodeWebp;
  if (bytes.starts_with(kRadianceSignature)) return DecodeRadiance;
  if (bytes.starts_with(kExrSignature)) return warning(DecodeExr);
  if (bytes.starts_with(kPsdSignature)) return warning(DecodePsd);
  if (IsTiff(bytes)) return warning(DecodeTiff);
  if (IsGpuFile(bytes)) return DecodeGpuFile;
  return LooksLikeTga(bytes) ? DecodeTga : nullptr;
}

}  // namespace

absl::StatusOr<SourceImage> DecodeImage(std::string_view bytes, bool keep_bits,
                                        Diagnostics& warnings) {
  RETURN_IF_ERROR(CheckHasContent(bytes, "the image"));
  const ImageDecoder decode = DecoderOf(bytes, keep_bits, warnings);
  if (!decode) return NoKnownFormat(bytes);
  if (IsTurnedByExif(bytes))
    warnings.push_back(
        {Severity::kNote, "unsupported-feature", "",
         "its EXIF orientation is not applied, as in glTF; save it with its pixels turned"});
  return decode(bytes);
}

absl::StatusOr<ImportResult> ImportImage(const ImportRequest& request,
                                         const TextureSettings& settings) {
  const std::string_view bytes = request.source;
  if (IsGpuFile(bytes)) return ImportGpuFile(bytes, settings, request.threads);
  Diagnostics warnings;
  ImportResult result;
  if (!DecoderOf(bytes, false, warnings) && LooksLikeCubeLut(bytes)) {
    ASSIGN_OR_RETURN(TextureLayers table, DecodeCubeLut(bytes, warnings));
    result = CookLayers(std::move(table),
                        {.usage = TextureUsage::kLinear,
                         .mips = false,
                         .max_size = settings.max_size,
                         .filter = settings.filter},
                        1);
  } else {
    ASSIGN_OR_RETURN(SourceImage image, DecodeImage(bytes, settings.keep_16_bits, warnings));
    result = CookTexture(std::move(image), settings, request.threads, request.earlier);
  }
  result.diagnostics.insert(result.diagnostics.begin(), warnings.begin(), warnings.end());
  return result;
}

std::string ImageImporterVersion() {
  // tinyexr has no version to ask for; it reads only lossless formats.
  return Cat("4, ", PngLibraryVersion(), ", ", JpegLibraryVersion(), ", ", WebpLibraryVersion(),
             ", ", StbLibraryVersion(), ", ", TiffLibraryVersion(), ", ", TextureEncoderVersions());
}

}  // namespace content
