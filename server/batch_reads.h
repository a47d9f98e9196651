// The answers to ReadAssets and ReadRanges.

#ifndef CONTENT_SERVER_BATCH_READS_H_
#define CONTENT_SERVER_BATCH_READS_H_

#include <functional>

#include "content/v1/content.pb.h"
#include "cooker/publish/snapshot.h"

namespace content {

// `send` takes each message, and may change it.
absl::Status SendAssets(const Container& content, const v1::ReadAssetsRequest& request,
                        const std::function<absl::Status(v1::ReadAssetsResponse&)>& send);
absl::Status SendRanges(const Container& content, const v1::ReadRangesRequest& request,
                        const std::function<absl::Status(v1::ReadRangesResponse&)>& send);

}  // namespace content

#endif  // CONTENT_SERVER_BATCH_READS_H_
