// Images, which become a texture for each way that they are used.

#ifndef CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
#define CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_

#include "cooker/contract/job.h"
#include "cooker/contract/kind.h"
#include "cooker/contract/target.h"

namespace content {

inline constexpr char kImageKind[] = "image";

Kind ImageKind();

// The job that makes one texture of the source, or of an embedded image. `alpha_threshold` is what
// its materials have.
const JobOutcome* ImportImageAs(LinkContext& link, Settings settings, TextureUsage usage,
                                uint8_t alpha_threshold, const Hash128& blob = {});

// What the main texture of an image exports.
struct ImageFacts {
  Hash128 blob;  // Of its file, if a command wrote that.
  bool is_no_normal_map = false;

  void Fields(auto& f) { f(blob, is_no_normal_map); }
};
std::optional<ImageFacts> FactsOfImage(LinkContext& link, const Target& texture);

// False for a DDS or KTX2 file whose own blocks are not for the profile's GPUs.
bool DevicesCanSample(const LinkContext& link, const JobResult& result);
// Reports that, and lost bits.
void ReportTextureFindings(LinkContext& link, const Settings& settings, const JobResult& result,
                           std::string_view subject);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
