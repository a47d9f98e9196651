// Decides what may be listened on, and who may call. The project's own socket does not come here:
// only its user can open it.

#ifndef CONTENT_SERVER_ACCESS_GUARD_H_
#define CONTENT_SERVER_ACCESS_GUARD_H_

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "server/access/credentials.h"
#include "server/access/self_signed.h"

namespace content {

// Thread-safe.
class Guard {
 public:
  explicit Guard(std::string folder) : folder_(std::move(folder)) {}

  struct Listening {
    HostAndPort address;
    std::optional<TlsKeys> tls;  // Wherever there is a certificate, on loopback too.
  };
  // Anything but loopback needs a certificate and tokens. The refusal says how to get them.
  absl::StatusOr<Listening> Permit(const std::string& address);

  // Takes the value of an Authorization header. The file of tokens is read for each call, so a
  // revocation holds at once. Once that file has been seen, no call passes without it.
  absl::Status Admit(std::string_view authorization, Role needed);

  const std::string& folder() const { return folder_; }

 private:
  // Nothing when tokens are not set up.
  absl::StatusOr<std::optional<Role>> RoleOf(std::string_view token);

  const std::string folder_;
  std::mutex mutex_;  // Guards the rest.
  bool needs_tokens_ = false;
  std::string bytes_;
  absl::StatusOr<std::vector<TokenRecord>> tokens_;
};

// What a gRPC method, as in "/content.v1.ContentService/Read", needs. One that is not listed needs
// the most.
Role RoleForMethod(std::string_view method);

}  // namespace content

#endif  // CONTENT_SERVER_ACCESS_GUARD_H_
