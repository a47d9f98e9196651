#include "contentctl/output.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "format/unknown_types.h"

namespace content {
namespace {

std::string Dump(const Output& value, int indent = -1) {
  return value.dump(indent, ' ', false, Output::error_handler_t::replace);
}

Output TextOrNull(const std::string& text) { return text.empty() ? Output() : Output(text); }

bool IsFlat(const Output& value) {
  return value.is_primitive() || value.empty() ||
         (value.is_array() && std::all_of(value.begin(), value.end(),
                                          [](const Output& item) { return item.is_primitive(); }));
}

void PrintBranch(const Output& value, const std::string& indent) {
  for (const auto& item : value.items()) {
    const Output& child = item.value();
    if (child.is_null()) continue;
    const std::string label = Cat(indent, item.key(), ":");
    if (IsFlat(child)) {
      PrintLine(Cat(label, " ", child.is_string() ? child.get<std::string>() : Dump(child)));
    } else {
      PrintLine(label);
      PrintBranch(child, indent + "  ");
    }
  }
}

}  // namespace

Output ToJson(const AssetInfo& asset) {
  return {{"path", asset.path.str()},
          {"key", asset.key.ToString()},
          {"guid", TextOrNull(asset.guid.empty() ? "" : asset.guid.ToString())},
          {"type", TypeLabel(asset.type)},
          {"size", asset.size},
          {"source", TextOrNull(asset.source)},
          {"stale", asset.source.empty() ? Output() : Output(asset.stale)}};
}

Output ToJson(const Diagnostic& diagnostic) {
  const auto position = [](uint32_t value) { return value == 0 ? Output() : Output(value); };
  return {{"severity", SeverityName(diagnostic.severity)},
          {"code", diagnostic.code},
          {"source", TextOrNull(diagnostic.source)},
          {"message", diagnostic.message},
          {"line", position(diagnostic.line)},
          {"column", position(diagnostic.column)}};
}

void PrintLine(std::string_view line) {
  std::puts(Printable(line).c_str());
  std::fflush(stdout);
}

void PrintJson(const Output& value, bool on_one_line) {
  std::puts(Dump(value, on_one_line ? -1 : 2).c_str());
  std::fflush(stdout);
}

void PrintTree(const Output& value) { PrintBranch(value, ""); }

void PrintAssets(const std::vector<AssetInfo>& assets) {
  int width = 8;
  for (const AssetInfo& asset : assets)
    width = std::max(width, static_cast<int>(TypeLabel(asset.type).size()));
  for (const AssetInfo& asset : assets)
    PrintLine(absl::StrFormat("%-*s  %s%s", width, TypeLabel(asset.type), asset.path.str(),
                              asset.stale ? "  (stale)" : ""));
}

void PrintDiagnostics(const Diagnostics& diagnostics) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool colour = isatty(STDERR_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  for (const Diagnostic& diagnostic : diagnostics)
    std::fprintf(stderr, "%s\n", FormatDiagnostic(diagnostic, colour).c_str());
}

std::string FormatSize(uint64_t bytes) {
  const auto kibibytes = static_cast<double>(bytes) / 1024;
  return bytes < 1 << 20 ? absl::StrFormat("%.1f KiB", kibibytes)
                         : absl::StrFormat("%.1f MiB", kibibytes / 1024);
}

std::string Tally(const Diagnostics& diagnostics) {
  const auto count = [&](Severity severity) {
    return static_cast<size_t>(
        std::count_if(diagnostics.begin(), diagnostics.end(),
                      [&](const Diagnostic& d) { return d.severity == severity; }));
  };
  const size_t errors = count(Severity::kError);
  const size_t warnings = count(Severity::kWarning);
  return Cat(errors == 0 ? "no errors" : Counted(errors, "error"),
             warnings == 0 ? "" : ", " + Counted(warnings, "warning"));
}

Exit Judge(Diagnostics& diagnostics, bool strict) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (strict && diagnostic.severity == Severity::kWarning) diagnostic.severity = Severity::kError;
  }
  return HasErrors(diagnostics) ? Exit::kContentErrors : Exit::kSuccess;
}

}  // namespace content
