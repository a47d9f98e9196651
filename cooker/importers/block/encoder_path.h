// The searches of BC6H and BC7 are compiled once for each width of vector. All give the same bytes.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_ENCODER_PATH_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_ENCODER_PATH_H_

#include <vector>

#include "cooker/importers/block/bc6h_task.h"
#include "cooker/importers/block/bc7_task.h"

namespace content {

struct EncoderPath {
  const char* name;
  Bc6hSearchFunction bc6h;
  Bc7SearchFunction bc7;
};

// Those that this processor can run, from the portable one to the fastest.
const std::vector<EncoderPath>& EncoderPaths();

EncoderPath PortablePath();
// Only on x86-64.
EncoderPath Avx2Path();
EncoderPath Avx512Path();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_ENCODER_PATH_H_
