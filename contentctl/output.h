// Results go to standard output. Diagnostics for people go to standard error.

#ifndef CONTENT_CONTENTCTL_OUTPUT_H_
#define CONTENT_CONTENTCTL_OUTPUT_H_

#include <nlohmann/json.hpp>

#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "container/container.h"
#include "contentctl/commands.h"

namespace content {

using Output = nlohmann::ordered_json;

Output ToJson(const AssetInfo& asset);
Output ToJson(const Diagnostic& diagnostic);

template <class T>
Output ToJson(const std::vector<T>& values) {
  Output list = Output::array();
  for (const T& value : values) list.push_back(ToJson(value));
  return list;
}

// Each flushes. A line is made safe for a terminal.
void PrintLine(std::string_view line);
void PrintJson(const Output& value, bool on_one_line = false);

// As indented `key: value` lines.
void PrintTree(const Output& value);
void PrintAssets(const std::vector<AssetInfo>& assets);
void PrintDiagnostics(const Diagnostics& diagnostics);

// "1.5 MiB".
std::string FormatSize(uint64_t bytes);

// "2 errors, 1 warning", or "no errors".
std::string Tally(const Diagnostics& diagnostics);

// With `strict`, first makes every warning an error.
Exit Judge(Diagnostics& diagnostics, bool strict);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_OUTPUT_H_
