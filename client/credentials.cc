#include "client/credentials.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "base/address.h"
#include "base/json.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

// The file gives a token for each address, so a project cannot send one to a server of its choice.
std::string UsersToken(const std::string& address) {
  std::string token;
  if (std::istringstream(EnvironmentVariable("CONTENT_TOKEN")) >> token) return token;
  const std::string folder = UserFolder(UserFiles::kConfig);
  if (folder.empty()) return "";
  std::istringstream lines(DecodeText(ReadFile(JoinPath(folder, "tokens")).value_or("")));
  for (std::string line, server, word; std::getline(lines, line);) {
    if (std::istringstream(line) >> server >> word && server == address) token = word;
  }
  return token;
}

}  // namespace

absl::StatusOr<ChannelSecurity> SecurityFor(const std::string& address,
                                            ChannelCredentials credentials) {
  auto [token, certificate] = std::move(credentials);
  absl::StripAsciiWhitespace(&token);
  if (token.empty()) token = UsersToken(address);
  // gRPC ends the process for a header that is not printable ASCII.
  std::replace_if(
      token.begin(), token.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  ChannelSecurity security{.authorization = token.empty() ? "" : "Bearer " + token};

  if (certificate.empty()) certificate = EnvironmentVariable("CONTENT_CERTIFICATE");
  if (certificate.empty()) {
    security.uses_tls = !HostAndPort::Parse(address).value_or(HostAndPort{}).is_loopback();
    return security;
  }
  const absl::StatusOr<std::string> file = ReadFile(certificate);
  if (!file.ok()) return absl::UnavailableError(file.status().message());
  security.trusted = DecodeText(*file);
  if (security.trusted.find("BEGIN CERTIFICATE") == std::string::npos)
    return absl::UnavailableError(Cat(certificate, " holds no certificate in PEM"));
  return security;
}

}  // namespace content
