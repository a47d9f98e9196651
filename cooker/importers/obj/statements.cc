#include "cooker/importers/obj/statements.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace content::obj {
namespace {

bool IsBlank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

std::string_view Words::Next() {
  rest_ = Trimmed(rest_);
  if (rest_.starts_with('#')) return "";
  const std::string_view word(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), IsBlank));
  rest_.remove_prefix(word.size());
  return word;
}

std::optional<float> Words::Number() {
  Words after = *this;
  std::string_view word = after.Next();
  word.remove_prefix(word.starts_with('+') ? 1 : 0);
  double value = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  // Microsoft's library prints NaN as 1.#QNAN.
  if (stop != end && *stop == '#' && stop[-1] == '.') {
    value = NAN;
  } else if (stop != end && *stop != '#') {
    return std::nullopt;
  }
  rest_ = after.rest_;
  if (stop != end && !std::isnan(value)) rest_ = "";
  return std::abs(value) > 3e38 ? INFINITY : static_cast<float>(value);
}

std::string_view Words::Rest() const { return Trimmed(rest_); }

std::string_view Statements::TakeLine() {
  const std::string_view line(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), [](char c) {
                                return c == '\n' || c == '\r';
                              }));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(rest_.size(), 1));
  ++line_;
  return Trimmed(line);
}

bool Statements::Next() {
  while (!rest_.empty()) {
    std::string_view line = TakeLine();
    if (line.ends_with('\\') && !line.starts_with('#')) {
      for (joined_ = line; joined_.ends_with('\\'); joined_ += TakeLine()) joined_.back() = ' ';
      line = joined_;
    }
    words_ = Words(line);
    keyword_ = AsciiLower(words_.Next());
    if (!keyword_.empty()) return true;
  }
  return false;
}

std::string_view Unquoted(std::string_view name) {
  name = Trimmed(name);
  return name.size() > 2 && name.starts_with('"') && name.ends_with('"')
             ? name.substr(1, name.size() - 2)
             : name;
}

}  // namespace content::obj
