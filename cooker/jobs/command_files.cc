#include "cooker/jobs/command_files.h"

#include "base/diagnostic.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/products.h"
#include "format/virtual_path.h"

namespace content {
namespace {

constexpr size_t kMostFiles = 10'000;
constexpr size_t kLongestPath = 200;

absl::Status Refusal(const std::string& name, std::string_view why) {
  return ContentError("invalid-output",
                      Cat("the command wrote ", Printable(name), ", which ", why));
}

absl::Status Check(const std::string& name, const FileStat& stat) {
  if (stat.is_symlink || (stat.kind == FileKind::kRegular && stat.link_count > 1))
    return Refusal(name, "is a link; have it write a copy");
  if (stat.kind != FileKind::kRegular && stat.kind != FileKind::kFolder)
    return Refusal(name, "is neither a file nor a folder");
  if (name.size() > kLongestPath)
    return Refusal(name, Cat("is past the limit of ", kLongestPath, " bytes for a name"));
  const absl::Status valid = CheckRelativePath(name);
  return valid.ok() ? valid : Refusal(name, "cannot name a part: " + ToDiagnostic(valid).message);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListCommandFiles(const std::string& folder) {
  ASSIGN_OR_RETURN(const std::vector<FolderEntry> beside, ListFolder(DirName(folder)));
  for (const auto& [name, stat] : beside) {
    if (name != BaseName(folder)) return Refusal("../" + name, "is outside {output_dir}");
    RETURN_IF_ERROR(Check("{output_dir}", stat));
  }
  std::vector<std::string> files;
  size_t count = 0;
  uint64_t bytes = 0;
  for (std::vector<std::string> open(beside.size()); !open.empty();) {
    const std::string below = std::move(open.back());
    open.pop_back();
    ASSIGN_OR_RETURN(const std::vector<FolderEntry> entries, ListFolder(JoinPath(folder, below)));
    for (const auto& [entry, stat] : entries) {
      const std::string name = JoinPath(below, entry);
      RETURN_IF_ERROR(Check(name, stat));
      (stat.kind == FileKind::kFolder ? open : files).push_back(name);
      if (stat.kind == FileKind::kRegular) bytes += stat.size;
      if (++count > kMostFiles || bytes > kMaxSourceSize)
        return ContentError("limit-exceeded",
                            Cat("the command wrote past the limit of ", kMostFiles,
                                " files and folders, or of 2 GiB in all; split its source"));
    }
  }
  return files;
}

}  // namespace content
