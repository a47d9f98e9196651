#include "cooker/importers/composite/named_image.h"

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {

absl::StatusOr<SourceImage> ReadNamedImage(const ImportRequest& request, const NamedImage& image,
                                           bool keep_bits) {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, request.read_input(image.input));
  if (!bytes)
    return ContentError("unresolved-reference", Cat("the file of ", image.label, " is gone"));
  Diagnostics warnings;
  absl::StatusOr<SourceImage> decoded = DecodeImage(*bytes, keep_bits, warnings);
  if (!IsContentError(decoded.status())) return decoded;
  const Diagnostic fault = ToDiagnostic(decoded.status());
  return ContentError(fault.code, Cat("in ", image.label, ": ", fault.message));
}

absl::Status GarbledRecipe() {
  return ContentError("invalid-value", "the job's recipe makes no sense");
}

absl::Status CheckTexelCount(uint64_t count) {
  if (count <= kMaxTexels) return absl::OkStatus();
  return ContentError("limit-exceeded", Cat("together its images are past the limit of ",
                                            kMaxTexels, " texels; split it"));
}

}  // namespace content
