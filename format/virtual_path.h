#ifndef CONTENT_FORMAT_VIRTUAL_PATH_H_
#define CONTENT_FORMAT_VIRTUAL_PATH_H_

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace content {

// An asset's name, such as /Content/Props/Crate.model: case-sensitive UTF-8 in NFC, whose first
// segment is the mount.
class VirtualPath {
 public:
  VirtualPath() = default;

  // Composes to NFC, and refuses any other departure from the canonical form.
  static absl::StatusOr<VirtualPath> Parse(std::string_view text);

  // For text that Parse has accepted before.
  static VirtualPath Trusted(std::string text);

  const std::string& str() const { return text_; }
  bool empty() const { return text_.empty(); }

  // Where a loose root keeps the asset's descriptor.
  std::string DescriptorPath() const;

  bool operator==(const VirtualPath&) const = default;
  // libc++ 14 has no <=> for strings.
  std::strong_ordering operator<=>(const VirtualPath& other) const {
    return text_.compare(other.text_) <=> 0;
  }
  void Fields(auto& f) { f(text_); }

 private:
  std::string text_;
};

// Applies the rules for a virtual path's segments to a path with no leading slash.
absl::Status CheckRelativePath(std::string_view path);

// Why Windows could not store a file of this path, if it could not.
std::optional<std::string> WindowsObjection(std::string_view path);

}  // namespace content

#endif  // CONTENT_FORMAT_VIRTUAL_PATH_H_
