// What a client shows to a server at an address, and what it trusts, as docs/team.md has it.

#ifndef CONTENT_CLIENT_CREDENTIALS_H_
#define CONTENT_CLIENT_CREDENTIALS_H_

#include <string>

#include "absl/status/statusor.h"

namespace content {

// Each that is empty comes from the user's environment.
struct ChannelCredentials {
  std::string token;
  std::string certificate;  // A file.
};

struct ChannelSecurity {
  std::string authorization;  // The header's value, or empty.
  bool uses_tls = true;       // Unless the address is loopback and there is no certificate.
  std::string trusted;        // In PEM. Empty for the system's authorities.
};

// Unavailable if the certificate cannot be read.
absl::StatusOr<ChannelSecurity> SecurityFor(const std::string& address,
                                            ChannelCredentials credentials);

}  // namespace content

#endif  // CONTENT_CLIENT_CREDENTIALS_H_
