// The lines of an OBJ or MTL file.

#ifndef CONTENT_COOKER_IMPORTERS_OBJ_STATEMENTS_H_
#define CONTENT_COOKER_IMPORTERS_OBJ_STATEMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace content::obj {

// What is left of a line.
class Words {
 public:
  explicit Words(std::string_view text = "") : rest_(text) {}

  // Empty at the end, and at a comment.
  std::string_view Next();
  // It takes nothing unless the next word is a number.
  std::optional<float> Number();
  // With its inner spaces, as a name may have them.
  std::string_view Rest() const;

 private:
  std::string_view rest_;
};

class Statements {
 public:
  explicit Statements(std::string_view text) : rest_(text) {}

  // Goes to the next line that says something. False at the end.
  bool Next();

  const std::string& keyword() const { return keyword_; }  // In lower case.
  Words& words() { return words_; }
  uint32_t line() const { return line_; }

 private:
  std::string_view TakeLine();

  std::string_view rest_;
  uint32_t line_ = 0;
  std::string joined_;
  std::string keyword_;
  Words words_;
};

std::string_view Unquoted(std::string_view name);

}  // namespace content::obj

#endif  // CONTENT_COOKER_IMPORTERS_OBJ_STATEMENTS_H_
