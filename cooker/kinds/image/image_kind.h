// Images, which become a texture for each way that they are used.

#ifndef CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
#define CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_

#include "cooker/contract/job.h"
#include "cooker/contract/kind.h"

namespace content {

inline constexpr char kImageKind[] = "image";

Kind ImageKind();

// Those of the job that makes one texture, of an image source or of an embedded image.
// `alpha_threshold` is what its materials have.
Settings TextureJobSettings(Settings settings, TextureUsage usage, uint8_t alpha_threshold);

// False for a DDS or KTX2 file whose blocks are not for the profile's GPUs. The second reports
// that.
bool DevicesCanSample(const LinkContext& link, const JobResult& result);
void CheckDevicesCanSample(LinkContext& link, const JobResult& result, std::string_view subject);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
