#include "cooker/importers/assimp/obj_libraries.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content::assimp {
namespace {

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\"";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlank)));
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

// A name may hold spaces, and spaces also part several names.
std::vector<std::string> NamesOnLine(std::string_view line) {
  std::vector<std::string> names;
  const std::string lower = AsciiLower(line);
  for (size_t at = 0; at < line.size();) {
    const size_t found = lower.find(".mtl ", at);
    const size_t end = found == std::string::npos ? line.size() : found + 4;
    std::string& name = names.emplace_back(Trim(line.substr(at, end - at)));
    std::replace(name.begin(), name.end(), '\\', '/');
    at = end;
  }
  return names;
}

absl::StatusOr<bool> AddLibrary(const std::string& name, const ReadInput& read_input,
                                ObjFiles& files) {
  std::vector<std::string> paths = {BaseName(name), Cat(kSourceStem, ".mtl"),
                                    Cat(kSourceStem, ".MTL")};
  if (name != paths[0] && !name.starts_with('/') && name.find(':') == std::string::npos)
    paths.insert(paths.begin(), name);
  for (const std::string& path : paths) {
    const absl::StatusOr<std::optional<std::string>> bytes = read_input(path);
    if (!bytes.ok() && ToDiagnostic(bytes.status()).code == "input-outside-sources") continue;
    RETURN_IF_ERROR(bytes.status());
    if (!bytes->has_value()) continue;
    const std::string& text = **bytes;
    if (!text.empty())
      RETURN_IF_ERROR(CheckHasContent(text, Cat("its material library ", Printable(name))));
    if (files.library.empty()) files.folder = DirName(path);
    files.library += DecodeText(text) + "\n";
    return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<ObjFiles> GatherObj(std::string_view text, const ReadInput& read_input,
                                   Diagnostics& diagnostics) {
  constexpr std::string_view kKeyword = "mtllib";
  ObjFiles files{.obj = Cat(kKeyword, " ", kObjLibraryName, "\n")};
  files.obj.reserve(files.obj.size() + text.size() + 2);
  std::set<std::string> seen;
  for (size_t at = 0; at < text.size();) {
    std::string_view line = text.substr(at, text.find('\n', at) - at);
    at += line.size() + 1;
    // assimp passes over an indented line.
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    if (!line.starts_with(kKeyword)) {
      files.obj.append(line).push_back('\n');
      continue;
    }
    for (const std::string& name : NamesOnLine(Trim(line.substr(kKeyword.size())))) {
      if (!seen.insert(name).second) continue;
      ASSIGN_OR_RETURN(const bool found, AddLibrary(name, read_input, files));
      if (found) continue;
      diagnostics.push_back({Severity::kWarning, "missing-material-library", "",
                             Cat("no material library ", Printable(name),
                                 ", so its materials are plain grey; put it beside the model")});
    }
  }
  files.library += "# assimp refuses a file of under eight bytes.\n";
  return files;
}

}  // namespace content::assimp
