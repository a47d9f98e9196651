// Turns the names that artists give into names of files and of nodes.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_PART_NAMES_H_
#define CONTENT_COOKER_IMPORTERS_MESH_PART_NAMES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace content {

inline constexpr size_t kMaxPartNameSize = 100;

struct WantedName {
  std::string stem;      // Any bytes.
  std::string fallback;  // A valid stem, for when nothing of `stem` can be used.
  std::string suffix;    // Such as ".mesh"; at most 20 bytes.
};

struct PartName {
  std::string stem;
  std::string file;         // The stem and the suffix.
  bool positional = false;  // It is the fallback, or another part wanted it too.
};

// Gives out the names of one source's parts. Each is valid in a virtual path and on Windows, in
// NFC, at most kMaxPartNameSize bytes, unique ignoring case, and not kMissingTextureName.
class PartNames {
 public:
  PartNames();

  // In the order of `wanted`. Repeats are numbered ("Cube_2") around the names that others want.
  std::vector<PartName> Claim(const std::vector<WantedName>& wanted);

  // For a list of things that have a `name`. One without is called `kind` and its position.
  std::vector<PartName> ClaimFor(const auto& list, const std::string& kind,
                                 const std::string& suffix) {
    std::vector<WantedName> wanted;
    wanted.reserve(list.size());
    for (const auto& item : list)
      wanted.push_back({item.name, kind + std::to_string(wanted.size()), suffix});
    return Claim(wanted);
  }

 private:
  std::unordered_set<std::string> taken_;                // Case-folded.
  std::unordered_map<std::string, size_t> last_number_;  // By the case-folded name wanted.
};

// "Hips" for "mixamorig:Hips", and "Run" for "Armature|Run".
std::string WithoutNamespace(std::string_view name);
// "Crate" for Blender's "Crate.001".
std::string WithoutCopyNumber(std::string_view name);
// Of two globs that match a name, the one with more of this has the last word.
size_t Specificity(std::string_view glob);

// `name` as UTF-8 in NFC, with `_` for each control character and each of `forbidden`.
std::string CleanName(std::string_view name, std::string_view forbidden);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_PART_NAMES_H_
