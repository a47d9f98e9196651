// JSON of any size. A document keeps eight bytes for each key and value, and decodes them from its
// text when asked, so it takes at most four times the size of that text.

#ifndef CONTENT_BASE_JSON_DOCUMENT_H_
#define CONTENT_BASE_JSON_DOCUMENT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/json.h"

namespace content {

class JsonDocument;

// A place in a document, or none, which reads as null. Asking for the wrong kind gives zero or "".
class JsonValue {
 public:
  class Iterator;

  JsonValue() = default;
  explicit operator bool() const { return document_ != nullptr; }
  const JsonDocument* document() const { return document_; }

  Json::Kind kind() const;
  bool Is(Json::Kind other) const { return kind() == other; }
  bool boolean() const;
  double number() const;
  std::string string() const;

  // For a member of an object.
  std::string key() const;
  bool HasKey(std::string_view name) const;

  // Byte offsets into the text. An array or an object has no end_offset().
  uint32_t key_offset() const;
  uint32_t offset() const;
  uint32_t end_offset() const;

  // An array's elements, or an object's members in file order.
  Iterator begin() const;
  Iterator end() const;
  size_t CountItems() const;
  // The first member of that name, or none.
  JsonValue Find(std::string_view name) const;
  // Members that have the key of an earlier one.
  std::vector<JsonValue> RepeatedMembers(size_t most) const;

  // As WriteJson, for a value that is no array or object.
  std::string WriteScalar() const;

  // These change how the document reads, and not its text.
  void MakeNull() const;
  void RenameKey(std::string_view name) const;

 private:
  friend class JsonDocument;
  JsonValue(JsonDocument* document, uint32_t index, bool is_member)
      : document_(document), index_(index), is_member_(is_member) {}
  uint32_t IndexAfter() const;

  JsonDocument* document_ = nullptr;
  uint32_t index_ = 0;
  bool is_member_ = false;  // The entry before it is its key.
};

class JsonValue::Iterator {
 public:
  explicit Iterator(JsonValue value) : value_(value) {}
  JsonValue operator*() const { return value_; }
  void operator++() { value_.index_ = value_.IndexAfter() + (value_.is_member_ ? 1 : 0); }
  bool operator==(const Iterator& other) const { return value_.index_ == other.value_.index_; }

 private:
  JsonValue value_;
};

class JsonDocument {
 public:
  // As ParseJson. `text` must outlive the document.
  static absl::StatusOr<std::unique_ptr<JsonDocument>> Parse(std::string_view text);

  JsonValue root() { return {this, 0, false}; }

 private:
  friend class JsonValue;
  class Builder;
  struct Entry {
    uint32_t begin = 0;
    uint32_t end = 0;  // For an array or an object, the index of the entry after all that it holds.
  };

  std::string_view Token(uint32_t index) const;
  std::string StringAt(uint32_t index) const;

  std::string_view text_;
  std::vector<Entry> entries_;
  std::vector<bool> nulled_;
  std::map<uint32_t, std::string> renamed_;
};

// Where one member of the outermost object is. Finding it checks all of the text and keeps none.
struct OuterMember {
  bool in_object = false;
  std::string_view value;  // Its text; empty if there is no such member.
  uint32_t append_at = 0;  // The end of the last member, or else of the opening brace.
  bool has_members = false;
};
absl::StatusOr<OuterMember> FindOuterMember(std::string_view text, std::string_view key);

}  // namespace content

#endif  // CONTENT_BASE_JSON_DOCUMENT_H_
