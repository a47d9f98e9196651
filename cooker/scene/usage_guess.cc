#include "cooker/scene/usage_guess.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

// Words end at punctuation and digits, and where a capital follows a small letter.
std::vector<std::string> WordsOfName(std::string_view path) {
  std::string spaced;
  for (const char c : BaseName(WithoutExtension(path))) {
    if (absl::ascii_isupper(c) && !spaced.empty() && absl::ascii_islower(spaced.back()))
      spaced += ' ';
    spaced += absl::ascii_isalpha(c) ? c : ' ';
  }
  return absl::StrSplit(AsciiLower(spaced), ' ', absl::SkipEmpty());
}

bool IsOneOf(const std::string& word, std::string_view list) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

bool EndsWithWords(const std::vector<std::string>& words, std::string_view first,
                   std::string_view second) {
  return words.size() > 1 && words[words.size() - 2] == first && words.back() == second;
}

// Returns those that it took off, with a space on each side.
std::string DropEndings(std::vector<std::string>& words, bool more) {
  std::string endings = " ";
  while (!words.empty()) {
    if (more && (EndsWithWords(words, "direct", "x") || EndsWithWords(words, "open", "gl"))) {
      words[words.size() - 2] += words.back();
      words.pop_back();
    }
    if (!IsOneOf(words.back(), " map tex texture gl dx k ") &&
        !(more && IsOneOf(words.back(), " directx opengl ogl ")))
      break;
    endings += words.back() + " ";
    words.pop_back();
  }
  return endings;
}

bool IsMoreData(const std::vector<std::string>& words, const std::string& endings) {
  const std::string& last = words.back();
  // Alone, these may as well say what a thing is made of, or which of several it is.
  return IsOneOf(last,
                 " glossiness gloss smoothness metallicsmoothness metallicroughness "
                 "ambientocclusion occlusionroughnessmetallic opacity mra rma mrao rmao "
                 "heightmap maskmap bump cavity curvature thickness specularlevel ") ||
         EndsWithWords(words, "specular", "level") ||
         (IsOneOf("k", endings) && IsOneOf(last, " metal spec alpha ")) ||
         (words.size() > 2 && words[0] == "t" && IsOneOf(last, " r m h o mt "));
}

}  // namespace

TextureUsage GuessUsage(std::string_view path, bool more) {
  std::vector<std::string> words = WordsOfName(path);
  const std::string endings = DropEndings(words, more);
  if (words.empty()) return TextureUsage::kColor;
  if (IsOneOf(words.back(), " normal normals normalmap nrm nor norm ") ||
      (words.size() > 1 && words.back() == "n") ||
      (more && IsOneOf(words.back(), " nml normalgl normaldx ")))
    return TextureUsage::kNormal;
  const bool is_data = IsOneOf(
      words.back(),
      " roughness rough metallic metalness occlusion ao orm arm height displacement disp mask ");
  return is_data || (more && IsMoreData(words, endings)) ? TextureUsage::kLinear
                                                         : TextureUsage::kColor;
}

bool IsNamedForDirectX(std::string_view path) {
  std::vector<std::string> words = WordsOfName(path);
  const std::string endings = DropEndings(words, true);
  return IsOneOf("dx", endings) || IsOneOf("directx", endings) ||
         (!words.empty() && words.back() == "normaldx");
}

}  // namespace content
