#include "base/shell.h"

#include <cstdio>

#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace content {

std::string ShellWord(const std::string& text) {
  return Cat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

std::optional<std::string> OutputOf(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += ShellWord(word) + " ";
  std::FILE* output = popen((command + "</dev/null 2>/dev/null").c_str(), "re");
  if (output == nullptr) return std::nullopt;
  std::string text;
  for (int c = 0; (c = std::getc(output)) != EOF;) text += static_cast<char>(c);
  return pclose(output) == 0 ? std::optional(text) : std::nullopt;
}

}  // namespace content
