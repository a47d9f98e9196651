#include "cooker/importers/mesh/part_names.h"

#include "base/text.h"
#include "cooker/importers/importer.h"
#include "format/virtual_path.h"

namespace content {
namespace {

// Leaves room for a number and a suffix.
constexpr size_t kMaxStemSize = kMaxPartNameSize - 32;

// A leading dot would hide the file, and Windows drops trailing dots and spaces.
std::string_view Trim(std::string_view text) {
  const size_t first = text.find_first_not_of(". ");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(". ") + 1 - first);
}

std::string SafeStem(std::string_view name) {
  const std::string clean = CleanName(name, "<>:\"/\\|?*");
  const std::string stem(Trim(TruncateUtf8(Trim(clean), kMaxStemSize)));
  return WindowsObjection(stem) ? "_" + stem : stem;
}

}  // namespace

std::string CleanName(std::string_view name, std::string_view forbidden) {
  const bool is_utf8 = IsUtf8(name);
  std::string clean = ToNfc(name);
  for (char& c : clean) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7F || (byte >= 0x80 && !is_utf8) ||
        forbidden.find(c) != std::string_view::npos)
      c = '_';
  }
  return clean;
}

std::string WithoutNamespace(std::string_view name) {
  return std::string(name.substr(name.find_last_of(":|") + 1));
}

std::string WithoutCopyNumber(std::string_view name) {
  const size_t dot = name.find_last_not_of("0123456789");
  const bool has_one = dot != std::string_view::npos && name[dot] == '.' && name.size() - dot == 4;
  return std::string(has_one ? name.substr(0, dot) : name);
}

size_t Specificity(std::string_view glob) {
  return glob.find_first_of("*?[") == std::string_view::npos ? SIZE_MAX : glob.size();
}

PartNames::PartNames() : taken_{FoldCase(kMissingTextureName)} {}

std::vector<PartName> PartNames::Claim(const std::vector<WantedName>& wanted) {
  std::vector<PartName> names(wanted.size());
  std::vector<std::string> folded(wanted.size());
  std::unordered_map<std::string, size_t> demand;
  for (size_t i = 0; i < wanted.size(); ++i) {
    PartName& name = names[i];
    name.stem = SafeStem(wanted[i].stem);
    name.positional = name.stem.empty();
    if (name.positional) name.stem = wanted[i].fallback;
    folded[i] = FoldCase(name.stem + wanted[i].suffix);
    ++demand[folded[i]];
    if (taken_.insert(folded[i]).second) name.file = name.stem + wanted[i].suffix;
  }
  for (size_t i = 0; i < wanted.size(); ++i) {
    PartName& name = names[i];
    name.positional |= demand[folded[i]] > 1 || name.file.empty();
    while (name.file.empty()) {
      const std::string stem = Cat(name.stem, "_", ++last_number_[folded[i]] + 1);
      if (!taken_.insert(FoldCase(stem + wanted[i].suffix)).second) continue;
      name.stem = stem;
      name.file = stem + wanted[i].suffix;
    }
  }
  return names;
}

}  // namespace content
