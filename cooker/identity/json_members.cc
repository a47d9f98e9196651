#include "cooker/identity/json_members.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/json_document.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

constexpr char kBlank[] = " \t\r\n";

OuterMember MemberOf(std::string_view object, std::string_view key) {
  const absl::StatusOr<OuterMember> member = FindOuterMember(object, key);
  CHECK(member.ok());
  return *member;
}

// `at` itself if no comment starts there.
size_t EndOfComment(std::string_view text, size_t at) {
  if (text.substr(at).starts_with("/*"))
    return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  return text.substr(at).starts_with("//") ? std::min(text.find_first_of("\r\n", at), text.size())
                                           : at;
}

void RemoveCommaAfter(std::string& text, size_t at) {
  for (size_t last = SIZE_MAX; last != at;) {
    last = at;
    at = EndOfComment(text, std::min(text.find_first_not_of(kBlank, at), text.size()));
  }
  if (text[at] == ',') text.erase(at, 1);
}

}  // namespace

std::string_view MemberText(std::string_view object, std::string_view key) {
  return MemberOf(object, key).value;
}

void SetMember(std::string& object, std::string_view key, std::string_view value, int depth,
               std::string_view line_end) {
  const OuterMember member = MemberOf(object, key);
  const auto lines = [&](const std::string& piece) {
    return absl::StrReplaceAll(piece, {{"\r\n", Cat(line_end)}, {"\n", Cat(line_end)}});
  };
  if (!member.value.empty()) {
    object.replace(member.value.data() - object.data(), member.value.size(), lines(Cat(value)));
    return;
  }
  const std::string indent(2 * static_cast<size_t>(depth), ' ');
  const bool closes_at_once = !member.has_members && object[member.append_at] == '}';
  object.insert(member.append_at,
                lines(Cat(member.has_members ? "," : "", "\n", indent, QuoteJson(key), ": ", value,
                          closes_at_once ? "\n" + indent.substr(2) : "")));
}

void RemoveMember(std::string& object, std::string_view key) {
  const OuterMember member = MemberOf(object, key);
  if (member.value.empty()) return;
  size_t begin = (*JsonDocument::Parse(object))->root().Find(key).key_offset();
  const size_t end = member.value.data() + member.value.size() - object.data();
  RemoveCommaAfter(object, end);
  // With its line, if it has one of its own.
  if (object[end] == '\r' || object[end] == '\n')
    begin = object.find_last_not_of(kBlank, begin - 1) + 1;
  object.erase(begin, end - begin);
  if (end == member.append_at) RemoveCommaAfter(object, MemberOf(object, key).append_at);
}

std::string_view LineEndOf(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

std::vector<std::string> CommentsIn(std::string_view text) {
  std::vector<std::string> comments;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (const size_t end = in_string ? at : EndOfComment(text, at); end != at) {
      comments.emplace_back(text.substr(at, end - at));
      at = end - 1;
    } else if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      in_string = !in_string;
    }
  }
  return comments;
}

}  // namespace content
