#ifndef CONTENT_BASE_TEXT_H_
#define CONTENT_BASE_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"

namespace content {

namespace text_internal {
// Debian builds Abseil with a string_view of its own, which StrCat wants.
inline absl::string_view Piece(std::string_view text) { return {text.data(), text.size()}; }
inline const std::string& Piece(const std::string& text) { return text; }
inline const char* Piece(const char* text) { return text; }
template <class T>
requires(!std::is_convertible_v<const T&, std::string_view>) const T& Piece(const T& value) {
  return value;
}
}  // namespace text_internal

// absl::StrCat that also takes std::string_view.
std::string Cat(const auto&... pieces) { return absl::StrCat(text_internal::Piece(pieces)...); }

// "1 asset", "2 assets".
std::string Counted(size_t count, std::string_view noun);

// Keeps empty pieces.
std::vector<std::string_view> Split(std::string_view text, char separator);
std::string Join(const std::vector<std::string>& pieces, std::string_view separator);
// "a, b, c, d, e and 3 more".
std::string SomeOf(std::vector<std::string> names);

std::string AsciiLower(std::string_view text);

bool IsUtf8(std::string_view text);

// Whether UTF-8 text starts with U+0000 to U+001F, or U+007F to U+009F.
bool StartsWithControl(std::string_view text);

void AppendUtf8(char32_t code_point, std::string& out);

// These return text that is not UTF-8 unchanged.
std::string ToNfc(std::string_view text);
std::string FoldCase(std::string_view text);

// Valid UTF-8 that is safe on a terminal: stray bytes and control characters become \xNN.
std::string Printable(std::string_view text);

// The longest prefix of at most `size` bytes that does not cut a character.
std::string_view TruncateUtf8(std::string_view text, size_t size);

// The candidate that `word` is most likely a misspelling of, or "" when none is close.
std::string NearestMatch(std::string_view word, const std::vector<std::string>& candidates);

// "; did you mean X?", or "" when no candidate is close.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace content

#endif  // CONTENT_BASE_TEXT_H_
