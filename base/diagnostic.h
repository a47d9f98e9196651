// What is wrong with content, as data.

#ifndef CONTENT_BASE_DIAGNOSTIC_H_
#define CONTENT_BASE_DIAGNOSTIC_H_

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace content {

enum class Severity : uint8_t { kNote, kWarning, kError };

struct Diagnostic {
  Severity severity = Severity::kError;
  std::string code;    // Stable; docs/diagnostics.md lists them.
  std::string source;  // Relative to the project, or a file of a root.
  std::string message;
  uint32_t line = 0;  // From 1; 0 when it concerns the whole file.
  uint32_t column = 0;

  bool operator==(const Diagnostic&) const = default;
  std::strong_ordering operator<=>(const Diagnostic& other) const;
  void Fields(auto& f) { f(severity, code, source, message, line, column); }
};

using Diagnostics = std::vector<Diagnostic>;

std::string_view SeverityName(Severity severity);
bool HasErrors(const Diagnostics& diagnostics);

// Orders by source and position, and drops repeats.
void SortDiagnostics(Diagnostics& diagnostics);

// `source:line:column: severity: message [code]`, as a compiler prints it.
std::string FormatDiagnostic(const Diagnostic& diagnostic, bool colour = false);

// A failure that carries a diagnostic's code, for readers that stop at the first broken rule.
absl::Status ContentError(std::string_view code, std::string_view message, uint32_t line = 0,
                          uint32_t column = 0);
bool IsContentError(const absl::Status& status);

// A failure that is no ContentError gets the code `io-error`.
Diagnostic ToDiagnostic(const absl::Status& status, std::string source = "");

}  // namespace content

#endif  // CONTENT_BASE_DIAGNOSTIC_H_
