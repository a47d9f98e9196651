#include "format/virtual_path.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

const char* BrokenRule(std::string_view relative) {
  if (!IsUtf8(relative)) return "is not valid UTF-8";
  for (std::string_view rest = relative; !rest.empty(); rest.remove_prefix(1)) {
    if (rest[0] == '\\') return "has a backslash";
    if (rest[0] == ':') return "has a colon";
    if (StartsWithControl(rest)) return "has a control character";
  }
  for (const std::string_view segment : Split(relative, '/')) {
    if (segment.empty()) return "has an empty segment, or a slash at its end";
    if (segment == "." || segment == "..") return "has a . or .. segment";
  }
  return nullptr;
}

absl::Status Refuse(std::string_view path, std::string_view rule) {
  return ContentError("invalid-path", Cat("the path \"", Printable(path), "\" ", rule));
}

bool IsDeviceName(std::string_view segment) {
  const std::string stem = AsciiLower(segment.substr(0, segment.find('.')));
  if (stem == "con" || stem == "prn" || stem == "aux" || stem == "nul") return true;
  return stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
         stem[3] >= '1' && stem[3] <= '9';
}

}  // namespace

absl::StatusOr<VirtualPath> VirtualPath::Parse(std::string_view text) {
  if (!text.starts_with('/')) return Refuse(text, "does not start with a slash");
  if (const char* rule = BrokenRule(text.substr(1))) return Refuse(text, rule);
  if (text[1] == '_') return Refuse(text, "has a mount that starts with an underscore");
  return Trusted(ToNfc(text));
}

VirtualPath VirtualPath::Trusted(std::string text) {
  VirtualPath path;
  path.text_ = std::move(text);
  return path;
}

std::string VirtualPath::DescriptorPath() const {
  constexpr std::string_view kMainMount = "/Content/";
  const std::string_view text = text_;
  if (!text.starts_with(kMainMount)) return Cat("assets/_", text.substr(1));
  const std::string_view rest = text.substr(kMainMount.size());
  const bool looks_like_mount = rest.starts_with('_') && rest.find('/') != std::string_view::npos;
  return Cat("assets/", looks_like_mount ? "_" : "", rest);
}

absl::Status CheckRelativePath(std::string_view path) {
  const char* rule = path.starts_with('/') ? "is not relative" : BrokenRule(path);
  return rule == nullptr ? absl::OkStatus() : Refuse(path, rule);
}

std::optional<std::string> WindowsObjection(std::string_view path) {
  if (const size_t at = path.find_first_of("<>\"|?*"); at != std::string_view::npos)
    return Cat("it has the character ", path.substr(at, 1));
  for (const std::string_view segment : Split(path, '/')) {
    if (segment.ends_with('.') || segment.ends_with(' '))
      return Cat("\"", segment, "\" ends with a dot or a space");
    if (IsDeviceName(segment)) return Cat("\"", segment, "\" is the name of a device");
  }
  return std::nullopt;
}

}  // namespace content
