#include "server/access/guard.h"

#include <openssl/crypto.h>

#include <set>

#include "absl/strings/escaping.h"
#include "base/file_system.h"
#include "base/metrics/metrics.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

// A browser sends it as the password, with any name.
std::string TokenIn(std::string_view authorization) {
  const size_t space = authorization.find(' ');
  const std::string scheme = AsciiLower(authorization.substr(0, space));
  const std::string rest(space == std::string_view::npos ? "" : authorization.substr(space + 1));
  if (std::string pair; scheme == "basic" && absl::Base64Unescape(rest, &pair))
    return pair.substr(pair.find(':') + 1);
  return scheme == "bearer" ? rest : "";
}
}  // namespace

absl::StatusOr<Guard::Listening> Guard::Permit(const std::string& address) {
  const std::optional<HostAndPort> parsed = HostAndPort::Parse(address);
  if (!parsed)
    return absl::InvalidArgumentError(
        Cat("cannot listen on ", address, ": give a host and a port, such as 127.0.0.1:7460"));
  Listening listening{*parsed};
  const absl::StatusOr<std::string> certificate = ReadFile(JoinPath(folder_, kCertificateFile));
  if (!absl::IsNotFound(certificate.status())) {
    RETURN_IF_ERROR(certificate.status());
    ASSIGN_OR_RETURN(const std::string key, ReadFile(JoinPath(folder_, kKeyFile)));
    listening.tls = {*certificate, key};
    if (!IsMatched(*listening.tls))
      return absl::FailedPreconditionError(Cat(kKeyFile, " in ", folder_, " is not the key of ",
                                               kCertificateFile, ", in PEM with no password"));
  }
  ASSIGN_OR_RETURN(const std::optional<Role> with_tokens, RoleOf(""));
  if (parsed->is_loopback() || (listening.tls && with_tokens)) return listening;
  return absl::FailedPreconditionError(
      Cat("cannot listen on ", address,
          ": other machines can reach it, so it needs TLS and tokens. Run",
          listening.tls
              ? ""
              : Cat("\n  contentctl certificate --credentials ", folder_, " THIS-MACHINE'S-NAME"),
          with_tokens ? ""
                      : Cat("\n  contentctl token create --credentials ", folder_,
                            " --role cook WHOSE-IT-IS")));
}

absl::StatusOr<std::optional<Role>> Guard::RoleOf(std::string_view token) {
  const absl::StatusOr<std::string> bytes = ReadFile(JoinPath(folder_, kTokensFile));
  const std::string hash = HashToken(token);
  const std::lock_guard lock(mutex_);
  if (absl::IsNotFound(bytes.status()) && !needs_tokens_) return std::nullopt;
  needs_tokens_ = true;
  RETURN_IF_ERROR(bytes.status());
  if (!tokens_.ok() || bytes_ != *bytes) tokens_ = ParseTokens(bytes_ = *bytes);
  RETURN_IF_ERROR(tokens_.status());
  Role role = Role::kAnyone;
  for (const TokenRecord& record : *tokens_) {
    if (CRYPTO_memcmp(record.sha256.data(), hash.data(), hash.size()) == 0) role = record.role;
  }
  return role;
}

absl::Status Guard::Admit(std::string_view authorization, Role needed) {
  if (needed == Role::kAnyone) return absl::OkStatus();
  const std::string token = TokenIn(authorization);
  const absl::StatusOr<std::optional<Role>> held = RoleOf(token);
  if (held.ok() && held->value_or(Role::kCook) >= needed) return absl::OkStatus();
  Count(Counter::kRefusal);
  if (!held.ok())
    return absl::UnauthenticatedError(
        "the server cannot read its tokens; contentctl token list, on its machine, says why");
  if (!held->has_value())
    return absl::PermissionDeniedError(
        "this needs the project's socket, or a token with the role edit");
  if (**held != Role::kAnyone)
    return absl::PermissionDeniedError(
        Cat("the token has the role ", RoleName(**held), ", and this needs ", RoleName(needed)));
  return absl::UnauthenticatedError(token.empty()
                                        ? "this needs a token; add a line ADDRESS TOKEN to "
                                          "~/.config/contentd/tokens, or in CI set CONTENT_TOKEN"
                                        : "the token is wrong, or was revoked");
}

Role RoleForMethod(std::string_view method) {
  static const auto* const reading = new std::set<std::string_view>{
      "/content.internal.v1.ProjectService/CheckBudgets",
      "/content.internal.v1.ProjectService/Explain",
      "/content.internal.v1.ProjectService/GetProgress",
      "/content.internal.v1.ProjectService/Measure",
      "/content.internal.v1.TeamService/Fetch",
      "/content.internal.v1.TeamService/LookUp",
      "/content.v1.ContentService/FlattenScene",
      "/content.v1.ContentService/GetClosure",
      "/content.v1.ContentService/GetStatus",
      "/content.v1.ContentService/List",
      "/content.v1.ContentService/Pin",
      "/content.v1.ContentService/Read",
      "/content.v1.ContentService/ReadAssets",
      "/content.v1.ContentService/ReadClosure",
      "/content.v1.ContentService/ReadRanges",
      "/content.v1.ContentService/Resolve",
      "/content.v1.ContentService/Subscribe",
      "/content.v1.ContentService/Unpin",
      "/content.v1.EditorService/Explain",
      "/content.v1.EditorService/GetSettings",
      "/content.v1.EditorService/SubscribeToStatus",
      "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};
  if (method == "/grpc.health.v1.Health/Check" || method == "/grpc.health.v1.Health/Watch")
    return Role::kAnyone;
  if (reading->contains(method)) return Role::kRead;
  const bool edits = method.starts_with("/content.v1.EditorService/") &&
                     method != "/content.v1.EditorService/ListUnused";
  return edits ? Role::kEdit : Role::kCook;
}

}  // namespace content
