#include "cooker/fresh_cook.h"

#include "base/status.h"
#include "base/temporary_folder.h"
#include "cooker/cooker.h"

namespace content {
namespace {

absl::Status CookInto(
    CookerOptions options,
    const std::function<absl::Status(const Container&, const Diagnostics&)>& use) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Cooker> cooker, Cooker::Start(std::move(options)));
  ASSIGN_OR_RETURN(CookReply reply, cooker->Cook({.frozen = true}));
  std::erase_if(reply.report.diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity != Severity::kError;
  });
  return use(*reply.snapshot->WithBase(), reply.report.diagnostics);
}

}  // namespace

absl::Status WithFreshCook(
    const std::string& root, const std::string& profile,
    const std::function<absl::Status(const Container&, const Diagnostics&)>& use) {
  ASSIGN_OR_RETURN(const auto folder, TemporaryFolder::Make());
  return CookInto({.root = root,
                   .profiles = {profile.empty() ? kDefaultProfile : profile},
                   .content_folder = folder->path()},
                  use);
}

}  // namespace content
