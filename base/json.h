// A reader for JSON as people save it: with a byte-order mark, in UTF-16, with comments or trailing
// commas. Every value knows where it stands, for diagnostics and for edits that keep the rest of a
// file as it was. Safe on any input.

#ifndef CONTENT_BASE_JSON_H_
#define CONTENT_BASE_JSON_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"

namespace content {

inline constexpr int kMaxJsonDepth = 256;

struct Json {
  enum class Kind : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  bool boolean = false;
  double number = 0;
  std::string string;       // Also the digits of a whole number that a double would round.
  std::vector<Json> items;  // An array's elements, or an object's members in file order.
  std::string key;          // For a member of an object.

  // Byte offsets into the text.
  uint32_t key_begin = 0;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool Is(Kind other) const { return kind == other; }

  // The first member of that name, or null.
  const Json* Find(std::string_view name) const;
};

// UTF-8 without a byte-order mark, from that or from UTF-16 of either byte order.
std::string DecodeText(std::string_view bytes);
// The same with no copy if it is UTF-8 already. The result lies in `bytes` or in `storage`.
std::string_view DecodeText(std::string_view bytes, std::string& storage);
// The reverse: UTF-8 `text` in the encoding that `original` has, with its mark.
std::string EncodeTextLike(std::string_view text, std::string_view original);

// Is told of each part of a text, in order. Places are byte offsets.
class JsonVisitor {
 public:
  virtual ~JsonVisitor() = default;
  virtual void Key(const std::string& key, uint32_t begin, uint32_t end) = 0;
  // A value that is no array or object. It may be moved from.
  virtual void Scalar(Json& value) = 0;
  virtual void Open(Json::Kind kind, uint32_t begin) = 0;
  virtual void Close(uint32_t end) = 0;
};

// These take the result of DecodeText. A failure is a ContentError with a line and column.
absl::Status VisitJson(std::string_view text, JsonVisitor& visitor);
// The tree can be sixty times the size of its text. For a file of any size, see json_document.h.
absl::StatusOr<Json> ParseJson(std::string_view text);

// A ContentError at a byte offset of `text`.
absl::Status ErrorAt(std::string_view text, size_t offset, std::string_view code,
                     std::string_view message);

// Strict JSON on one line.
std::string WriteJson(const Json& value);
std::string QuoteJson(std::string_view text);

}  // namespace content

#endif  // CONTENT_BASE_JSON_H_
