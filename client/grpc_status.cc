#include "client/grpc_status.h"

#include "base/text.h"

namespace content {

grpc::Status ToWire(const absl::Status& status) {
  // A longer message would overflow the client's limit on metadata.
  constexpr size_t kLongest = 2000;
  const std::string message = ToWire(std::string(status.message()));
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(TruncateUtf8(message, kLongest))};
}

absl::Status FromWire(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace content
