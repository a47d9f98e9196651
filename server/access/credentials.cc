#include "server/access/credentials.h"

#include <openssl/rand.h>
#include <sys/file.h>

#include <algorithm>
#include <functional>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "cooker/project/project.h"
#include "server/access/self_signed.h"

namespace content {
namespace {

constexpr int kTokensVersion = 1;

// Makes the folder for its owner alone, and holds it against other commands.
absl::StatusOr<File> LockFolder(const std::string& folder) {
  if (!Exists(folder)) {
    RETURN_IF_ERROR(MakeIgnoredFolder(folder));
    RETURN_IF_ERROR(SetPermissions(folder, 0700));
  }
  ASSIGN_OR_RETURN(File locked, File::Open(folder, File::Mode::kFolder));
  if (flock(locked.fd(), LOCK_EX) != 0) return ErrnoError(errno, "lock", folder);
  return locked;
}

absl::Status Replace(const std::string& path, std::string_view bytes, uint32_t permissions) {
  const std::string temporary = path + ".new";
  ASSIGN_OR_RETURN(const File file, File::Open(temporary, File::Mode::kTruncate));
  RETURN_IF_ERROR(SetPermissions(temporary, permissions));
  RETURN_IF_ERROR(file.WriteAt(0, bytes));
  RETURN_IF_ERROR(file.Sync());
  RETURN_IF_ERROR(Rename(temporary, path, RenameMode::kReplace));
  return SyncPath(DirName(path));
}

absl::Status EditTokens(const std::string& folder,
                        const std::function<absl::Status(std::vector<TokenRecord>&)>& edit) {
  ASSIGN_OR_RETURN(const File lock, LockFolder(folder));
  ASSIGN_OR_RETURN(std::vector<TokenRecord> tokens, ListTokens(folder));
  RETURN_IF_ERROR(edit(tokens));
  std::vector<std::string> lines;
  lines.reserve(tokens.size());
  for (const TokenRecord& token : tokens)
    lines.push_back(Cat("\n  {\"name\": ", QuoteJson(token.name), R"(, "role": ")",
                        RoleName(token.role), R"(", "created": )", QuoteJson(token.created),
                        R"(, "sha256": )", QuoteJson(token.sha256), "}"));
  return Replace(
      JoinPath(folder, kTokensFile),
      Cat(R"({"version": )", kTokensVersion, R"(, "tokens": [)", Join(lines, ","), "\n]}\n"), 0600);
}
}  // namespace

std::string DefaultCredentials(const std::string& project) {
  return project.empty() ? JoinPath(UserFolder(UserFiles::kConfig), "credentials")
                         : JoinPath(project, ".contentd");
}

std::string_view RoleName(Role role) {
  return role == Role::kEdit ? "edit" : role == Role::kCook ? "cook" : "read";
}

std::optional<Role> RoleNamed(std::string_view name) {
  for (const Role role : {Role::kRead, Role::kCook, Role::kEdit}) {
    if (RoleName(role) == name) return role;
  }
  return std::nullopt;
}

std::string HashToken(std::string_view token) { return ToHex(Sha256(token)); }

absl::StatusOr<std::vector<TokenRecord>> ParseTokens(std::string_view bytes) {
  const auto damaged = [](std::string_view why) {
    return absl::FailedPreconditionError(Cat(kTokensFile, " cannot be used: ", why));
  };
  const absl::StatusOr<Json> file = ParseJson(DecodeText(bytes));
  if (!file.ok()) return damaged(ToDiagnostic(file.status()).message);
  const Json* version = file->Find("version");
  const Json* list = file->Find("tokens");
  if (version != nullptr && version->number > kTokensVersion)
    return damaged("it is of a newer version; upgrade contentd");
  if (list == nullptr || !list->Is(Json::Kind::kArray)) return damaged("it has no list of tokens");
  std::vector<TokenRecord> tokens;
  for (const Json& item : list->items) {
    const auto text = [&](std::string_view key) {
      return item.Find(key) == nullptr ? "" : item.Find(key)->string;
    };
    const std::optional<Role> role = RoleNamed(text("role"));
    if (!role || text("sha256").size() != HashToken("").size())
      return damaged("a token lacks its role or its hash");
    tokens.push_back({text("name"), *role, text("sha256"), text("created")});
  }
  return tokens;
}

absl::StatusOr<std::vector<TokenRecord>> ListTokens(const std::string& folder) {
  const absl::StatusOr<std::string> bytes = ReadFile(JoinPath(folder, kTokensFile));
  if (absl::IsNotFound(bytes.status())) return std::vector<TokenRecord>();
  RETURN_IF_ERROR(bytes.status());
  return ParseTokens(*bytes);
}

absl::StatusOr<std::string> CreateToken(const std::string& folder, const std::string& name,
                                        Role role) {
  if (name.empty() || name != Printable(name))
    return absl::InvalidArgumentError("a token needs a name that can be printed");
  Sha256Digest random{};
  if (RAND_bytes(random.data(), static_cast<int>(random.size())) != 1)
    return absl::UnavailableError("there are no random numbers to be had");
  const std::string token = "contentd_" + ToHex(random);
  RETURN_IF_ERROR(EditTokens(folder, [&](std::vector<TokenRecord>& tokens) {
    if (std::any_of(tokens.begin(), tokens.end(),
                    [&](const TokenRecord& other) { return other.name == name; }))
      return absl::AlreadyExistsError(
          Cat("there is a token called ", name, " already; revoke it first"));
    tokens.push_back(
        {name, role, HashToken(token), absl::FormatTime("%F", absl::Now(), absl::UTCTimeZone())});
    return absl::OkStatus();
  }));
  return token;
}

absl::Status RevokeToken(const std::string& folder, const std::string& name) {
  return EditTokens(folder, [&](std::vector<TokenRecord>& tokens) {
    return std::erase_if(tokens, [&](const TokenRecord& token) { return token.name == name; }) > 0
               ? absl::OkStatus()
               : absl::InvalidArgumentError(Cat("there is no token called ", name, " in ", folder));
  });
}

absl::Status CreateCertificate(const std::string& folder, const std::vector<std::string>& hosts,
                               bool replace) {
  ASSIGN_OR_RETURN(const TlsKeys pair, MakeSelfSigned(hosts));
  ASSIGN_OR_RETURN(const File lock, LockFolder(folder));
  if (!replace &&
      (Exists(JoinPath(folder, kCertificateFile)) || Exists(JoinPath(folder, kKeyFile))))
    return absl::AlreadyExistsError(Cat(folder,
                                        " has a certificate already; --force replaces it, and "
                                        "every client then needs the new one"));
  RETURN_IF_ERROR(Replace(JoinPath(folder, kKeyFile), pair.key, 0600));
  return Replace(JoinPath(folder, kCertificateFile), pair.certificate, 0644);
}

}  // namespace content
