#include "contentctl/git_setup.h"

#include <cstdio>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/kinds/all_kinds.h"

namespace content {
namespace {

constexpr char kDriver[] = "contentd-meta";
// When a driver cannot run, git reports a conflict in a file that has only our side and no marks,
// which looks resolved. So in that case the meta is merged by line.
constexpr char kDriverArguments[] =
    " merge-meta %O %A %B; code=$?; [ $code -le 1 ] && exit $code; "
    "git merge-file -L ours -L base -L theirs %A %O %B";

// The first line of its output, or nothing if it fails.
std::optional<std::string> RunInShell(const std::vector<std::string>& words) {
  const std::optional<std::string> text = OutputOf(words);
  return text ? std::optional(text->substr(0, text->find('\n'))) : std::nullopt;
}

std::set<std::string> LargeExtensions() {
  // What artists keep beside the sources.
  std::set<std::string> extensions = {".bin", ".blend", ".kra", ".ma",  ".max",
                                      ".mb",  ".psd",   ".spp", ".tif", ".tiff"};
  for (const Kind& kind : AllKinds().all()) {
    // People write these as JSON, and merge them by line.
    if (kind.may_hold_guid) continue;
    for (const std::string& extension : kind.extensions) {
      if (kind.method == Kind::Method::kImport || kind.media.contains(extension))
        extensions.insert(extension);
    }
  }
  // Its bulk is mostly in a .bin, and the rest is worth reading in a diff.
  extensions.erase(".gltf");
  return extensions;
}

std::string Pattern(const std::string& folder, const std::string& name) {
  const std::string pattern =
      Cat(absl::StrReplaceAll(folder, {{"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}}), "/**", name);
  const bool is_plain = pattern.find_first_of(" \t\n\"#!") == std::string::npos;
  return is_plain ? pattern : QuoteJson("/" + pattern);
}

std::string AttributesOf(const std::string& folder) {
  std::string lines = Cat(Pattern(folder, ""), " text=auto eol=lf\n", Pattern(folder, "/*.meta"),
                          " merge=", kDriver, "\n");
  for (const std::string& extension : LargeExtensions()) {
    // Git's patterns mind letter case, and our extensions do not.
    std::string any_case;
    for (const char c : extension)
      any_case += absl::ascii_isalpha(c) ? std::string{'[', c, absl::ascii_toupper(c), ']'}
                                         : std::string{c};
    lines += Cat(Pattern(folder, "/*" + any_case), " filter=lfs diff=lfs merge=lfs -text\n");
  }
  return lines;
}

}  // namespace

absl::StatusOr<bool> WriteGitAttributes(const std::string& root, const Config& config) {
  const std::string path = JoinPath(root, ".gitattributes");
  const absl::StatusOr<std::string> old = ReadFile(path);
  if (!old.ok() && !absl::IsNotFound(old.status())) return old.status();
  const std::string own = DecodeText(old.value_or(""));
  if (own.find(Cat("merge=", kDriver)) != std::string::npos) return false;
  std::string text =
      "# From contentctl init. Later lines override these.\ncontent.toml text=auto eol=lf\n";
  for (const SourceFolder& folder : config.sources) {
    if (!folder.path.starts_with('/') && !IsWithin(folder.path, ".."))
      text += AttributesOf(folder.path);
  }
  if (text.find(kDriver) == std::string::npos) return false;
  const std::string temporary = path + ".contentd-tmp";
  absl::Status status = WriteFile(temporary, own.empty() ? text : Cat(text, "\n", own));
  if (status.ok()) status = Rename(temporary, path, RenameMode::kReplace);
  RemoveFile(temporary).IgnoreError();
  RETURN_IF_ERROR(status);
  return true;
}

DriverSetup SetUpMergeDriver(const std::string& root) {
  const auto git = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"git", "-C", root});
    return RunInShell(words);
  };
  if (git({"rev-parse", "--is-inside-work-tree"}) != "true")
    return {false, {"after git init, run contentctl init again to have metas merged by key"}};
  const std::string self = RealPath("/proc/self/exe").value_or("contentctl");
  const bool is_on_path =
      RealPath(RunInShell({"command", "-v", "contentctl"}).value_or("")).value_or("") == self;
  // Git replaces its own %-words before the shell sees the line.
  const std::string driver =
      Cat(is_on_path ? "contentctl" : absl::StrReplaceAll(ShellWord(self), {{"%", "%%"}}),
          kDriverArguments);
  const std::string key = Cat("merge.", kDriver, ".driver");
  DriverSetup setup;
  if (git({"config", "--get", key}) != driver) {
    setup.changed = git({"config", "--local", key, driver}).has_value();
    if (!setup.changed) setup.advice.push_back(Cat("git config could not set ", key));
  }
  if (!git({"config", "--get", "filter.lfs.clean"}))
    setup.advice.emplace_back("Git LFS is not set up; install it, and run git lfs install");
  return setup;
}

}  // namespace content
