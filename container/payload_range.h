// For implementations of Container::ReadPayloadRange.

#ifndef CONTENT_CONTAINER_PAYLOAD_RANGE_H_
#define CONTENT_CONTAINER_PAYLOAD_RANGE_H_

#include "absl/status/status.h"
#include "base/archive.h"
#include "base/text.h"
#include "format/resource_table.h"

namespace content {

inline absl::Status CheckRange(const RowId& row, uint64_t offset, uint64_t size, uint64_t total) {
  return Fits(offset, size, total)
             ? absl::OkStatus()
             : absl::OutOfRangeError(Cat(size, " bytes at offset ", offset, " pass the end of ",
                                         row.ToString(), ", at ", total));
}

}  // namespace content

#endif  // CONTENT_CONTAINER_PAYLOAD_RANGE_H_
