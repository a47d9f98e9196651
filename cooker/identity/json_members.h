// Edits one member of an object in JSON text that parses. Comments, order and line ends stay.

#ifndef CONTENT_COOKER_IDENTITY_JSON_MEMBERS_H_
#define CONTENT_COOKER_IDENTITY_JSON_MEMBERS_H_

#include <string>
#include <string_view>
#include <vector>

namespace content {

// The text of the member's value, or "".
std::string_view MemberText(std::string_view object, std::string_view key);

// Replaces the member's value, or adds the member at the end. `depth` is 1 for the outermost
// object.
void SetMember(std::string& object, std::string_view key, std::string_view value, int depth,
               std::string_view line_end);
void RemoveMember(std::string& object, std::string_view key);

std::string_view LineEndOf(std::string_view text);
std::vector<std::string> CommentsIn(std::string_view text);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_JSON_MEMBERS_H_
