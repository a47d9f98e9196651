#include "cooker/scene/problems.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace content {
namespace {

constexpr size_t kMostOfOneSeverity = 500;

}  // namespace

void Problems::Fail(uint32_t at, std::string_view code, std::string message) {
  failed_ = true;
  Add(Severity::kError, at == kInherited ? 0 : at, code, std::move(message));
}

void Problems::Add(Severity severity, uint32_t at, std::string_view code, std::string message) {
  if (at == kInherited ||
      ++(severity == Severity::kError ? errors_ : warnings_) > kMostOfOneSeverity)
    return;
  found_.emplace_back(at, Diagnostic{severity, std::string(code), "", std::move(message)});
}

Diagnostics Problems::Locate(std::string_view text) const {
  auto sorted = found_;
  std::sort(sorted.begin(), sorted.end());
  Diagnostics diagnostics;
  uint32_t line = 1;
  uint32_t column = 1;
  size_t offset = 0;
  for (auto& [at, diagnostic] : sorted) {
    for (; offset < std::min<size_t>(at, text.size()); ++offset) {
      const bool ends_line =
          text[offset] == '\n' || (text[offset] == '\r' && text.substr(offset, 2) != "\r\n");
      line += ends_line ? 1 : 0;
      column = ends_line ? 1 : column + ((text[offset] & 0xC0) == 0x80 ? 0 : 1);
    }
    diagnostic.line = line;
    diagnostic.column = column;
    diagnostics.push_back(std::move(diagnostic));
  }
  if (const size_t hidden = errors_ + warnings_ - found_.size(); hidden > 0)
    diagnostics.push_back({Severity::kNote, "more-diagnostics", "",
                           Cat(hidden, " more errors and warnings are not shown")});
  return diagnostics;
}

}  // namespace content
