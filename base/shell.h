#ifndef CONTENT_BASE_SHELL_H_
#define CONTENT_BASE_SHELL_H_

#include <optional>
#include <string>
#include <vector>

namespace content {

// Quoted, so that a shell takes it as one word.
std::string ShellWord(const std::string& text);

// Runs a program that ends at once, and gives its output, or nothing if it fails. Each word reaches
// it as it is.
std::optional<std::string> OutputOf(const std::vector<std::string>& words);

}  // namespace content

#endif  // CONTENT_BASE_SHELL_H_
