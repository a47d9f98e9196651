#include <unistd.h>

#include <climits>
#include <cstdio>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "cooker/project/project.h"
#include "server/access/credentials.h"

namespace content {
namespace {

absl::StatusOr<std::string> FolderFor(const Arguments& arguments) {
  if (!arguments.server.empty())
    return absl::InvalidArgumentError(
        "credentials are made on the server's own machine, so not with --server");
  if (!arguments.credentials.empty()) return arguments.credentials;
  const absl::StatusOr<std::string> project = LocateProject(arguments.project);
  if (!arguments.project.empty()) RETURN_IF_ERROR(project.status());
  return DefaultCredentials(project.value_or(""));
}

Outcome List(const std::string& folder, bool json) {
  ASSIGN_OR_RETURN(const std::vector<TokenRecord> tokens, ListTokens(folder));
  Output list = Output::array();
  for (const TokenRecord& token : tokens) {
    list.push_back(
        {{"name", token.name}, {"role", RoleName(token.role)}, {"created", token.created}});
    if (!json) PrintLine(Cat(RoleName(token.role), "  ", token.created, "  ", token.name));
  }
  if (json) PrintJson({{"credentials", folder}, {"tokens", list}});
  if (!json && tokens.empty()) PrintLine(Cat("no tokens in ", folder));
  return Exit::kSuccess;
}
}  // namespace

Outcome RunToken(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::string folder, FolderFor(arguments));
  const std::vector<std::string>& words = arguments.operands;
  if (words[0] == "list" && words.size() == 1) return List(folder, arguments.json);
  if (words[0] == "revoke" && words.size() == 2) {
    RETURN_IF_ERROR(RevokeToken(folder, words[1]));
    if (arguments.json) return List(folder, true);
    PrintLine(Cat("revoked ", words[1]));
    return Exit::kSuccess;
  }
  const std::optional<Role> role = RoleNamed(arguments.role);
  if (words[0] != "create" || words.size() != 2 || !role)
    return absl::InvalidArgumentError(
        "use token create NAME [--role read|cook], token list or token revoke NAME");
  ASSIGN_OR_RETURN(const std::string token, CreateToken(folder, words[1], *role));
  if (arguments.json) {
    PrintJson(
        {{"credentials", folder}, {"name", words[1]}, {"role", arguments.role}, {"token", token}});
  } else {
    std::fprintf(stderr, "A %s token for the server that uses %s. It cannot be shown again.\n",
                 arguments.role.c_str(), Printable(folder).c_str());
    PrintLine(token);
  }
  return Exit::kSuccess;
}

Outcome RunCertificate(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::string folder, FolderFor(arguments));
  std::vector<std::string> hosts = arguments.operands;
  if (char name[HOST_NAME_MAX + 1] = "";
      hosts.empty() && gethostname(name, HOST_NAME_MAX) == 0 && std::isalnum(name[0]) != 0)
    hosts.emplace_back(name);
  RETURN_IF_ERROR(CreateCertificate(folder, hosts, arguments.force));
  const std::string file = JoinPath(folder, kCertificateFile);
  hosts.emplace_back("localhost");
  if (arguments.json) {
    PrintJson({{"credentials", folder}, {"certificate", file}, {"hosts", hosts}});
  } else {
    PrintLine(Cat("wrote ", file, ", for ", Join(hosts, ", "),
                  ". Give that file to clients, and restart the server"));
  }
  return Exit::kSuccess;
}

}  // namespace content
