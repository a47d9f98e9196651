// Between our statuses and gRPC's, for both ends.

#ifndef CONTENT_CLIENT_GRPC_STATUS_H_
#define CONTENT_CLIENT_GRPC_STATUS_H_

#include <grpcpp/support/status.h>

#include "absl/status/status.h"
#include "client/wire.h"

namespace content {

grpc::Status ToWire(const absl::Status& status);
absl::Status FromWire(const grpc::Status& status);

}  // namespace content

#endif  // CONTENT_CLIENT_GRPC_STATUS_H_
