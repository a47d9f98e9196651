#include "cooker/scene/usage_guess.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/path.h"
#include "base/text.h"

namespace content {

TextureUsage GuessUsage(std::string_view path) {
  // Words end at punctuation and digits, and where a capital follows a small letter.
  std::string spaced;
  for (const char c : BaseName(WithoutExtension(path))) {
    if (absl::ascii_isupper(c) && !spaced.empty() && absl::ascii_islower(spaced.back()))
      spaced += ' ';
    spaced += absl::ascii_isalpha(c) ? c : ' ';
  }
  std::vector<std::string> words = absl::StrSplit(AsciiLower(spaced), ' ', absl::SkipEmpty());
  const auto is_one_of = [](const std::string& word, std::string_view list) {
    return list.find(" " + word + " ") != std::string_view::npos;
  };
  while (!words.empty() && is_one_of(words.back(), " map tex texture gl dx k ")) words.pop_back();
  if (words.empty()) return TextureUsage::kColor;
  if (is_one_of(words.back(), " normal normals normalmap nrm nor norm ") ||
      (words.size() > 1 && words.back() == "n"))
    return TextureUsage::kNormal;
  return is_one_of(words.back(),
                   " roughness rough metallic metalness occlusion ao orm arm height displacement "
                   "disp mask ")
             ? TextureUsage::kLinear
             : TextureUsage::kColor;
}

}  // namespace content
