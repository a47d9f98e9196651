#include <cstdio>

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "contentctl/commands.h"
#include "contentctl/git_setup.h"
#include "contentctl/output.h"
#include "cooker/identity/meta_merge.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/config_template.h"
#include "cooker/project/project.h"

namespace content {
namespace {

absl::StatusOr<std::string> ReadVersion(const std::string& path) {
  absl::StatusOr<std::string> bytes = ReadDocumentFile(path);
  // Exit code 1 would say that there are conflict marks in the file.
  return bytes.ok() ? bytes : absl::FailedPreconditionError(bytes.status().message());
}

}  // namespace

Outcome RunInit(const Arguments& arguments) {
  const std::string folder = arguments.project.empty() ? "." : arguments.project;
  const std::string path = JoinPath(folder, kConfigFileName);
  std::vector<std::string> created;
  const bool is_new = !Exists(path);
  RETURN_IF_ERROR(MakeFolders(folder));
  if (is_new) {
    RETURN_IF_ERROR(WriteFile(path, ConfigTemplate(folder)));
    created.emplace_back(kConfigFileName);
  }
  Diagnostics ignored;
  Config config = LoadConfig(folder, AllKinds(), ignored).value_or(Config{.sources = {}});
  for (const SourceFolder& source : config.sources) {
    if (Exists(JoinPath(folder, source.path))) continue;
    RETURN_IF_ERROR(MakeFolders(JoinPath(folder, source.path)));
    created.push_back(source.path + "/");
  }
  RETURN_IF_ERROR(MakeIgnoredFolder(JoinPath(folder, "content")));
  ASSIGN_OR_RETURN(const std::string root, RealPath(folder));
  DriverSetup driver;
  if (arguments.git.value_or(config.flags["init-git"])) {
    ASSIGN_OR_RETURN(const bool wrote, WriteGitAttributes(root, config));
    if (wrote) created.emplace_back(".gitattributes");
    driver = SetUpMergeDriver(root);
  } else if (!arguments.git && Exists(JoinPath(root, ".git"))) {
    driver.advice.emplace_back("init --git sets up LFS, line ends and the merging of metas");
  }
  for (const std::string& advice : driver.advice)
    std::fprintf(stderr, "note: %s\n", advice.c_str());
  if (arguments.json) {
    PrintJson({{"project", root}, {"created", created}, {"merge_driver_set", driver.changed}});
    return Exit::kSuccess;
  }
  if (!created.empty()) PrintLine(Cat("created ", Join(created, " and "), " in ", root));
  if (driver.changed) PrintLine("git now merges metas by key in this repository");
  if (created.empty() && !driver.changed)
    PrintLine(Cat(root, " is a project already; nothing was changed"));
  return Exit::kSuccess;
}

Outcome RunMergeMeta(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.operands;
  ASSIGN_OR_RETURN(const std::string base, ReadVersion(paths[0]));
  ASSIGN_OR_RETURN(const std::string ours, ReadVersion(paths[1]));
  ASSIGN_OR_RETURN(const std::string theirs, ReadVersion(paths[2]));
  const MergedMeta merged = MergeMetas(base, ours, theirs, AllKinds());
  RETURN_IF_ERROR(WriteFile(paths[1], merged.text));
  if (arguments.json) {
    PrintJson({{"conflicts", merged.conflicts}});
  } else if (!merged.conflicts.empty()) {
    PrintLine(Cat("both sides changed ", Join(merged.conflicts, ", "),
                  " in a meta; keep the side whose source you keep"));
  }
  return merged.conflicts.empty() ? Exit::kSuccess : Exit::kContentErrors;
}

}  // namespace content
