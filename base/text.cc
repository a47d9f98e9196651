#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace content {
namespace {

bool IsAscii(std::string_view text) {
  unsigned bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

// The size of the character that `text` starts with, or 0 if it is not UTF-8.
size_t CharacterSize(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  return size > 0 ? static_cast<size_t>(size) : 0;
}

std::string Compose(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                   static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  if (size < 0) return std::string(text);
  std::string result(reinterpret_cast<const char*>(mapped), size);
  std::free(mapped);
  return result;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 0; i < a.size(); ++i) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (a[i] == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Counted(size_t count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string Join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

std::string SomeOf(std::vector<std::string> names) {
  constexpr size_t kMostNamed = 5;
  const size_t count = names.size();
  if (count <= kMostNamed + 1) return Join(names, ", ");
  names.resize(kMostNamed);
  return Cat(Join(names, ", "), " and ", count - kMostNamed, " more");
}

std::string AsciiLower(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

bool IsUtf8(std::string_view text) {
  if (IsAscii(text)) return true;
  while (!text.empty()) {
    const size_t size = static_cast<unsigned char>(text[0]) < 0x80 ? 1 : CharacterSize(text);
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

bool StartsWithControl(std::string_view text) {
  if (text.empty()) return false;
  const auto first = static_cast<unsigned char>(text[0]);
  return first < 0x20 || first == 0x7F ||
         (first == 0xC2 && text.size() > 1 && (text[1] & 0xE0) == 0x80);
}

void AppendUtf8(char32_t code_point, std::string& out) {
  const auto value = static_cast<utf8proc_int32_t>(code_point);
  utf8proc_uint8_t encoded[4];
  const utf8proc_ssize_t size =
      utf8proc_encode_char(utf8proc_codepoint_valid(value) ? value : 0xFFFD, encoded);
  out.append(reinterpret_cast<const char*>(encoded), size);
}

std::string ToNfc(std::string_view text) {
  return IsAscii(text) ? std::string(text) : Compose(text, 0);
}

std::string FoldCase(std::string_view text) {
  return IsAscii(text) ? AsciiLower(text) : Compose(text, UTF8PROC_CASEFOLD);
}

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text[0]);
    const size_t size = StartsWithControl(text) ? 0 : CharacterSize(text);
    out += size == 0 ? absl::StrFormat("\\x%02X", first) : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return out;
}

std::string_view TruncateUtf8(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

std::string NearestMatch(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string folded = FoldCase(word);
  size_t best_distance = std::clamp<size_t>(word.size() / 3, 2, 4) + 1;
  std::string best;
  for (const std::string& candidate : candidates) {
    const size_t distance = EditDistance(folded, FoldCase(candidate));
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  if (!best.empty()) return best;
  // Such as mipmaps for mips: one that starts alike, and is the word with letters left out.
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= 4 && word.size() <= 2 * candidate.size() &&
        word.size() > candidate.size() && folded.starts_with(candidate.substr(0, 3)) &&
        EditDistance(folded, candidate) == word.size() - candidate.size() &&
        candidate.size() > best.size())
      best = candidate;
  }
  return best;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string match = NearestMatch(word, candidates);
  return match.empty() ? "" : Cat("; did you mean ", match, "?");
}

}  // namespace content
