// Keeps a small file from asking for much memory or time.

#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_ALLOWANCE_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_ALLOWANCE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "base/diagnostic.h"

namespace content {

class Allowance {
 public:
  explicit Allowance(uint64_t file_size) : left_((32 << 20) + 512 * file_size) {}

  absl::Status Take(uint64_t bytes) {
    if (bytes <= left_) {
      left_ -= bytes;
      return absl::OkStatus();
    }
    left_ = 0;
    return ContentError("limit-exceeded",
                        "the model decodes to over 32 MiB plus 512 times its file's size; split "
                        "it, or shorten its takes");
  }

 private:
  uint64_t left_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_ALLOWANCE_H_
