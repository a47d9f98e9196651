#include "base/diagnostic.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/cord.h"
#include "base/archive.h"
#include "base/text.h"

namespace content {
namespace {
constexpr char kPayload[] = "content/diagnostic";
}

std::string_view SeverityName(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "note";
}

bool HasErrors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& d) { return d.severity == Severity::kError; });
}

// libc++ 14 has no <=> for strings.
std::strong_ordering Diagnostic::operator<=>(const Diagnostic& other) const {
  const auto fields = [](const Diagnostic& d) {
    return std::tie(d.severity, d.code, d.source, d.message, d.line, d.column);
  };
  if (*this == other) return std::strong_ordering::equal;
  return fields(*this) < fields(other) ? std::strong_ordering::less : std::strong_ordering::greater;
}

void SortDiagnostics(Diagnostics& diagnostics) {
  std::sort(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.source, a.line, a.column, a) < std::tie(b.source, b.line, b.column, b);
  });
  diagnostics.erase(std::unique(diagnostics.begin(), diagnostics.end()), diagnostics.end());
}

std::string FormatDiagnostic(const Diagnostic& diagnostic, bool colour) {
  std::string place = Printable(diagnostic.source);
  if (diagnostic.line != 0) place += Cat(":", diagnostic.line, ":", diagnostic.column);
  std::string severity = Cat(SeverityName(diagnostic.severity), ":");
  if (colour) {
    constexpr int kCyanYellowRed[] = {36, 33, 31};
    severity = Cat("\033[1;", kCyanYellowRed[static_cast<int>(diagnostic.severity)], "m", severity,
                   "\033[0m");
  }
  return Cat(place, place.empty() ? "" : ": ", severity, " ", Printable(diagnostic.message), " [",
             diagnostic.code, "]");
}

absl::Status ContentError(std::string_view code, std::string_view message, uint32_t line,
                          uint32_t column) {
  absl::Status status = absl::DataLossError(Cat(message, " [", code, "]"));
  const Diagnostic diagnostic{
      Severity::kError, std::string(code), "", std::string(message), line, column};
  status.SetPayload(kPayload, absl::Cord(Serialize(diagnostic)));
  return status;
}

bool IsContentError(const absl::Status& status) { return status.GetPayload(kPayload).has_value(); }

Diagnostic ToDiagnostic(const absl::Status& status, std::string source) {
  Diagnostic diagnostic{.code = "io-error", .message = std::string(status.message())};
  if (const auto payload = status.GetPayload(kPayload)) {
    diagnostic = Deserialize<Diagnostic>(std::string(*payload)).value_or(diagnostic);
  }
  diagnostic.source = std::move(source);
  return diagnostic;
}

}  // namespace content
