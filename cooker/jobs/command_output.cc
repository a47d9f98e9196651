#include "cooker/jobs/command_output.h"

#include <charconv>
#include <optional>
#include <utility>

#include "base/text.h"

namespace content {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// One list for each rule.
std::vector<std::vector<std::string>> SplitRules(std::string_view text) {
  std::vector<std::vector<std::string>> rules;
  bool in_targets = true;
  std::string word;
  const auto end_word = [&] {
    if (!in_targets && !word.empty()) rules.back().push_back(word);
    word.clear();
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\n';
    if (c == '\\' && (next == '\n' || next == '\r')) {
      at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
      end_word();
    } else if ((c == '\\' && (next == ' ' || next == '#' || next == ':')) ||
               (c == '$' && next == '$')) {
      word += text[++at];
    } else if (c == '#' && in_targets && word.empty()) {
      at = std::min(text.find('\n', at), text.size());
    } else if (c == ':' && in_targets && (IsBlank(next) || next == '\\')) {
      end_word();
      in_targets = false;
      rules.emplace_back();
    } else if (IsBlank(c)) {
      end_word();
      in_targets |= c == '\n';
    } else {
      word += c;
    }
  }
  end_word();
  return rules;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && (IsBlank(text[0]) || text[0] == ':')) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

bool TakeNumber(std::string_view& text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc()) text.remove_prefix(end - text.data());
  return error == std::errc();
}

std::optional<Severity> TakeSeverity(std::string_view& text) {
  constexpr std::pair<std::string_view, Severity> kWords[] = {{"fatal error", Severity::kError},
                                                              {"error", Severity::kError},
                                                              {"warning", Severity::kWarning},
                                                              {"note", Severity::kNote},
                                                              {"info", Severity::kNote}};
  for (const auto& [word, severity] : kWords) {
    const std::string start = AsciiLower(text.substr(0, word.size() + 1));
    if (start != Cat(word, ":") && start != Cat(word, " ")) continue;
    text = Trim(text.substr(word.size()));
    return severity;
  }
  return std::nullopt;
}

std::optional<Diagnostic> ParseLine(std::string_view line, Severity unstated) {
  const std::optional<Severity> leading =
      line.find(": ") < sizeof "fatal error" ? TakeSeverity(line) : std::nullopt;
  for (size_t at = 1; at < line.size(); ++at) {
    if (line[at] != ':' && line[at] != '(') continue;
    Diagnostic diagnostic{.code = "command-message", .source = std::string(line.substr(0, at))};
    std::string_view rest = line.substr(at + 1);
    if (!TakeNumber(rest, diagnostic.line)) continue;
    if (std::string_view after = rest.substr(std::min<size_t>(1, rest.size()));
        (rest.starts_with(':') || rest.starts_with(',')) && TakeNumber(after, diagnostic.column))
      rest = after;
    if (line[at] == '(' && rest.starts_with(')'))
      rest.remove_prefix(rest.starts_with(") :") ? 2 : 1);
    if (!rest.starts_with(':')) continue;
    rest = Trim(rest);
    diagnostic.severity = TakeSeverity(rest).value_or(leading.value_or(unstated));
    diagnostic.message = rest;
    return diagnostic;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> ParseDepfile(std::string_view text,
                                      const std::function<bool(const std::string&)>& exists) {
  constexpr size_t kMostWords = 16;
  std::vector<std::string> files;
  for (const std::vector<std::string>& words : SplitRules(text)) {
    for (size_t first = 0; first < words.size(); ++first) {
      // The longest that exists, since a folder may be named as another's name starts.
      std::string joined = files.emplace_back(words[first]);
      for (size_t last = first + 1, end = std::min(words.size(), first + kMostWords); last < end;
           ++last) {
        if (!exists(joined += " " + words[last])) continue;
        files.back() = joined;
        first = last;
      }
    }
  }
  return files;
}

CommandMessages ParseMessages(std::string_view output, Severity unstated) {
  constexpr size_t kLongestLine = 1000;
  CommandMessages messages;
  for (const std::string_view whole : Split(output, '\n')) {
    const std::string_view line = TruncateUtf8(Trim(whole), kLongestLine);
    if (std::optional<Diagnostic> diagnostic = ParseLine(line, unstated)) {
      messages.located.push_back(*std::move(diagnostic));
    } else if (!line.empty()) {
      messages.other_lines.emplace_back(line);
    }
  }
  return messages;
}

}  // namespace content
