// A server's folder of credentials: tokens.json, which holds only hashes, certificate.pem and
// key.pem.

#ifndef CONTENT_SERVER_ACCESS_CREDENTIALS_H_
#define CONTENT_SERVER_ACCESS_CREDENTIALS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace content {

inline constexpr char kTokensFile[] = "tokens.json";
inline constexpr char kCertificateFile[] = "certificate.pem";
inline constexpr char kKeyFile[] = "key.pem";

// .contentd in the project. With no project, as for a cook server, a folder of the user's.
std::string DefaultCredentials(const std::string& project);

// Each may do all that those before it may.
enum class Role : uint8_t { kAnyone, kRead, kCook, kEdit };

std::string_view RoleName(Role role);
std::optional<Role> RoleNamed(std::string_view name);

struct TokenRecord {
  std::string name;
  Role role = Role::kRead;
  std::string sha256;   // In hex.
  std::string created;  // A date.
};

std::string HashToken(std::string_view token);
absl::StatusOr<std::vector<TokenRecord>> ParseTokens(std::string_view bytes);
absl::StatusOr<std::vector<TokenRecord>> ListTokens(const std::string& folder);

// Gives the token, which is stored nowhere.
absl::StatusOr<std::string> CreateToken(const std::string& folder, const std::string& name,
                                        Role role);
absl::Status RevokeToken(const std::string& folder, const std::string& name);

// A self-signed one for these host names and IP addresses, and for loopback.
absl::Status CreateCertificate(const std::string& folder, const std::vector<std::string>& hosts,
                               bool replace);

}  // namespace content

#endif  // CONTENT_SERVER_ACCESS_CREDENTIALS_H_
