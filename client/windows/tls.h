// The client's end of TLS, for HTTP/2.

#ifndef CONTENT_CLIENT_WINDOWS_TLS_H_
#define CONTENT_CLIENT_WINDOWS_TLS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/windows/socket.h"

struct ssl_ctx_st;

namespace content {

// Safe to use from several threads. Its failures are Unavailable.
class TlsClient {
 public:
  // `trusted` is in PEM, or empty for the system's authorities.
  static absl::StatusOr<TlsClient> Make(const std::string& trusted);

  // Shakes hands, and checks that the server's certificate is trusted and is for `host`.
  absl::StatusOr<std::unique_ptr<ByteStream>> Secure(std::unique_ptr<ByteStream> socket,
                                                     const std::string& host,
                                                     const WaitLimit& limit) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_WINDOWS_TLS_H_
