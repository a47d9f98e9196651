#include "cooker/importers/obj/libraries.h"

#include <algorithm>
#include <vector>

#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/obj/mtl.h"
#include "cooker/importers/obj/statements.h"
#include "cooker/importers/source_check.h"

namespace content::obj {
namespace {

bool HasLegacyNames(const Surface& surface) {
  return !IsUtf8(surface.name) ||
         std::any_of(surface.maps.begin(), surface.maps.end(),
                     [](const auto& map) { return !IsUtf8(map.second.path); });
}

}  // namespace

std::vector<std::string> NamesOnLine(std::string_view line) {
  std::vector<std::string> names;
  std::string lower = AsciiLower(line);
  std::replace(lower.begin(), lower.end(), '\t', ' ');
  for (size_t at = 0; at < line.size();) {
    const size_t found = lower.find(".mtl ", at);
    const size_t end = found == std::string::npos ? line.size() : found + 4;
    std::string& name = names.emplace_back(Unquoted(line.substr(at, end - at)));
    std::replace(name.begin(), name.end(), '\\', '/');
    at = end;
  }
  return names;
}

absl::Status Libraries::Add(std::string_view names) {
  for (const std::string& name : NamesOnLine(names)) {
    if (!named_.insert(name).second) continue;
    ASSIGN_OR_RETURN(const bool found, AddOne(name));
    if (found) continue;
    lacks_any_ = true;
    diagnostics_.push_back({Severity::kWarning, "missing-material-library", "",
                            Cat("no material library ", Printable(name),
                                ", so its materials are plain grey; put it beside the model")});
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Libraries::AddOne(const std::string& name) {
  std::vector<std::string> paths = {BaseName(name), Cat(kSourceStem, ".mtl"),
                                    Cat(kSourceStem, ".MTL")};
  if (name != paths[0] && !name.starts_with('/') && name.find(':') == std::string::npos)
    paths.insert(paths.begin(), name);
  for (const std::string& path : paths) {
    if (read_.contains(path)) return true;
    const absl::StatusOr<std::optional<std::string>> bytes = read_input_(path);
    if (!bytes.ok() && ToDiagnostic(bytes.status()).code == "input-outside-sources") continue;
    RETURN_IF_ERROR(bytes.status());
    if (!bytes->has_value()) continue;
    read_.insert(path);
    const std::string subject = Cat("its material library ", Printable(name));
    if (!(*bytes)->empty()) RETURN_IF_ERROR(CheckHasContent(**bytes, subject));
    std::map<std::string, Surface> added;
    ReadMtl(DecodeText(**bytes), DirName(path), added, left_out_);
    if (std::any_of(added.begin(), added.end(),
                    [](const auto& entry) { return HasLegacyNames(entry.second); }))
      diagnostics_.push_back({Severity::kNote, "not-utf8", "",
                              Cat(subject,
                                  " has names that are not UTF-8; save that MTL file, and "
                                  "the OBJ file, as UTF-8")});
    surfaces_.merge(added);
    return true;
  }
  return false;
}

Surface Libraries::Find(const std::string& name) {
  if (const auto found = surfaces_.find(name); found != surfaces_.end()) return found->second;
  // Blender has these two names for no material.
  if (!read_.empty() && !lacks_any_ && !name.empty() && name != "None" && name != "(null)")
    left_out_.Add("material", name, "is in none of the MTL files, so it is plain grey; add it");
  return PlainSurface(name);
}

}  // namespace content::obj
