// What is wrong with one authored text, by byte offset.

#ifndef CONTENT_COOKER_SCENE_PROBLEMS_H_
#define CONTENT_COOKER_SCENE_PROBLEMS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/json_document.h"

namespace content {

// The offset of a value that came from another file. What is wrong with it is reported there.
inline constexpr uint32_t kInherited = UINT32_MAX;

// A GUID, a virtual path or a key, and where it stands.
struct WrittenReference {
  std::string text;
  uint32_t at = kInherited;
};

class Problems {
 public:
  explicit Problems(const JsonDocument* document = nullptr) : document_(document) {}

  uint32_t At(JsonValue value) const {
    return value.document() == document_ ? value.offset() : kInherited;
  }
  WrittenReference ReferenceAt(JsonValue value) const { return {value.string(), At(value)}; }

  // The file cannot be cooked.
  void Fail(uint32_t at, std::string_view code, std::string message);
  // It cooks, with something in the place of what is wrong.
  void Add(Severity severity, uint32_t at, std::string_view code, std::string message);
  void Warn(uint32_t at, std::string_view code, std::string message) {
    Add(Severity::kWarning, at, code, std::move(message));
  }

  bool failed() const { return failed_; }

  // With lines and columns, and no source.
  Diagnostics Locate(std::string_view text) const;

 private:
  const JsonDocument* document_;
  std::vector<std::pair<uint32_t, Diagnostic>> found_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
  bool failed_ = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_PROBLEMS_H_
