#ifndef CONTENT_SERVER_ACCESS_SELF_SIGNED_H_
#define CONTENT_SERVER_ACCESS_SELF_SIGNED_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace content {

// Both in PEM.
struct TlsKeys {
  std::string certificate;
  std::string key;
};

// For these host names and IP addresses, and for loopback. It holds for ten years.
absl::StatusOr<TlsKeys> MakeSelfSigned(std::vector<std::string> hosts);

// Whether both can be read, and the key is the certificate's.
bool IsMatched(const TlsKeys& pair);

}  // namespace content

#endif  // CONTENT_SERVER_ACCESS_SELF_SIGNED_H_
