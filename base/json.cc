#include "base/json.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

constexpr double kExactIntegers = 0x1p53;

bool IsHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool IsLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
char32_t JoinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

std::string DecodeUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0xFFFD;
    return static_cast<uint8_t>(bytes[big_endian ? at : at + 1]) << 8 |
           static_cast<uint8_t>(bytes[big_endian ? at + 1 : at]);
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code_point = unit(at);
    if (IsHighSurrogate(code_point) && IsLowSurrogate(unit(at + 2))) {
      at += 2;
      code_point = JoinSurrogates(code_point, unit(at));
    }
    AppendUtf8(code_point, text);
  }
  return text;
}

std::string EncodeUtf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    bytes += {static_cast<char>(big_endian ? unit >> 8 : unit),
              static_cast<char>(big_endian ? unit : unit >> 8)};
  };
  for (size_t at = 0; at < text.size();) {
    const int length = std::countl_one(static_cast<uint8_t>(text[at]));
    char32_t code_point = text[at++] & (0x7F >> length);
    for (int i = 1; i < length && at < text.size(); ++i)
      code_point = code_point << 6 | (text[at++] & 0x3F);
    if (code_point >= 0x10000) put(0xD800 + ((code_point - 0x10000) >> 10));
    put(code_point >= 0x10000 ? 0xDC00 + (code_point & 0x3FF) : code_point);
  }
  return bytes;
}

class Parser {
 public:
  Parser(std::string_view text, JsonVisitor& visitor) : text_(text), visitor_(visitor) {}

  absl::Status ParseDocument() {
    RETURN_IF_ERROR(ParseValue(1));
    RETURN_IF_ERROR(SkipSpace());
    return at_ < text_.size() ? Expected("the end of the file") : absl::OkStatus();
  }

 private:
  bool Take(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  absl::Status Expected(std::string_view what) const {
    const std::string_view rest = text_.substr(at_);
    if (rest.starts_with("<<<<<<<") || rest.starts_with("=======") || rest.starts_with(">>>>>>>")) {
      return ErrorAt(text_, at_, "merge-conflict",
                     "the file has merge-conflict marks; keep one side and remove the marks");
    }
    return ErrorAt(text_, at_, "invalid-json",
                   rest.empty()
                       ? Cat("the file ends where ", what, " should be; it is empty or cut off")
                       : Cat("expected ", what));
  }

  absl::Status SkipSpace() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
        ++at_;
      } else if (c == '/' && Take("//")) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (c == '/' && Take("/*")) {
        at_ = std::min(text_.find("*/", at_), text_.size());
        if (!Take("*/")) return Expected("the end of a comment");
      } else {
        break;
      }
    }
    return absl::OkStatus();
  }

  absl::Status ParseValue(int depth) {
    RETURN_IF_ERROR(SkipSpace());
    if (Take("{")) return ParseItems(Json::Kind::kObject, "}", depth);
    if (Take("[")) return ParseItems(Json::Kind::kArray, "]", depth);
    Json value{.begin = static_cast<uint32_t>(at_)};
    if (Take("\"")) {
      value.kind = Json::Kind::kString;
      RETURN_IF_ERROR(ParseString(value.string));
    } else if (value.boolean = Take("true"); value.boolean || Take("false")) {
      value.kind = Json::Kind::kBool;
    } else if (!Take("null")) {
      value.kind = Json::Kind::kNumber;
      RETURN_IF_ERROR(ParseNumber(value.number));
      const std::string_view digits = text_.substr(value.begin, at_ - value.begin);
      if (std::abs(value.number) >= kExactIntegers &&
          digits.find_first_of(".eE") == std::string_view::npos && !digits.starts_with('0') &&
          !digits.starts_with("-0"))
        value.string = digits;
    }
    value.end = at_;
    visitor_.Scalar(value);
    return absl::OkStatus();
  }

  absl::Status ParseItems(Json::Kind kind, std::string_view close, int depth) {
    if (depth > kMaxJsonDepth)
      return ErrorAt(text_, at_ - 1, "limit-exceeded",
                     Cat("JSON is nested past the limit of ", kMaxJsonDepth, " levels"));
    visitor_.Open(kind, at_ - 1);
    while (true) {
      RETURN_IF_ERROR(SkipSpace());
      if (Take(close)) break;
      if (kind == Json::Kind::kObject) RETURN_IF_ERROR(ParseKey());
      RETURN_IF_ERROR(ParseValue(depth + 1));
      RETURN_IF_ERROR(SkipSpace());
      if (Take(close)) break;
      if (!Take(",")) return Expected(Cat("a comma or ", close));
    }
    visitor_.Close(at_);
    return absl::OkStatus();
  }

  absl::Status ParseKey() {
    const size_t begin = at_;
    std::string key;
    if (!Take("\"")) return Expected("a key in double quotes");
    RETURN_IF_ERROR(ParseString(key));
    visitor_.Key(key, begin, at_);
    RETURN_IF_ERROR(SkipSpace());
    return Take(":") ? absl::OkStatus() : Expected("a colon");
  }

  absl::Status ParseNumber(double& number) {
    const size_t end = std::min(text_.find_first_not_of("+-.0123456789eE", at_), text_.size());
    const auto [stop, error] = std::from_chars(text_.data() + at_, text_.data() + end, number);
    if (error == std::errc::result_out_of_range) return Expected("a number that fits 64 bits");
    if (error != std::errc() || stop != text_.data() + end) return Expected("a value");
    at_ = end;
    return absl::OkStatus();
  }

  absl::Status ParseString(std::string& out) {
    while (true) {
      const size_t begin = at_;
      while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\' && text_[at_] != '\n')
        ++at_;
      out.append(text_.substr(begin, at_ - begin));
      if (Take("\"")) return absl::OkStatus();
      if (!Take("\\")) return Expected("a closing quote");
      RETURN_IF_ERROR(ParseEscape(out));
    }
  }

  absl::Status ParseEscape(std::string& out) {
    if (Take("u")) {
      ASSIGN_OR_RETURN(char32_t code_point, ParseUnit());
      if (IsHighSurrogate(code_point) && Take("\\u")) {
        ASSIGN_OR_RETURN(const char32_t low, ParseUnit());
        if (IsLowSurrogate(low)) {
          code_point = JoinSurrogates(code_point, low);
        } else {
          at_ -= 6;  // That escape stands for itself.
        }
      }
      AppendUtf8(code_point, out);
      return absl::OkStatus();
    }
    constexpr std::string_view kWritten = "\"\\/bfnrt";
    constexpr std::string_view kMeant = "\"\\/\b\f\n\r\t";
    const size_t index = at_ < text_.size() ? kWritten.find(text_[at_]) : std::string_view::npos;
    if (index == std::string_view::npos) return Expected("an escape such as \\\\ or \\n");
    out += kMeant[index];
    ++at_;
    return absl::OkStatus();
  }

  absl::StatusOr<char32_t> ParseUnit() {
    const std::string_view digits = text_.substr(at_, 4);
    uint32_t unit = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr -
            digits.data() !=
        4)
      return Expected("four hex digits");
    at_ += 4;
    return unit;
  }

  std::string_view text_;
  JsonVisitor& visitor_;
  size_t at_ = 0;
};

class TreeBuilder : public JsonVisitor {
 public:
  void Key(const std::string& key, uint32_t begin, uint32_t /*end*/) override {
    key_ = key;
    key_begin_ = begin;
  }
  void Scalar(Json& value) override { Add(std::move(value)); }
  void Open(Json::Kind kind, uint32_t begin) override {
    open_.push_back(&Add({.kind = kind, .begin = begin}));
  }
  void Close(uint32_t end) override {
    open_.back()->end = end;
    open_.pop_back();
  }

  Json Take() { return std::move(root_); }

 private:
  Json& Add(Json&& value) {
    value.key = std::exchange(key_, {});
    value.key_begin = std::exchange(key_begin_, 0);
    return open_.empty() ? root_ = std::move(value)
                         : open_.back()->items.emplace_back(std::move(value));
  }

  Json root_;
  std::vector<Json*> open_;
  std::string key_;
  uint32_t key_begin_ = 0;
};

}  // namespace

const Json* Json::Find(std::string_view name) const {
  if (!Is(Kind::kObject)) return nullptr;
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Json& item) { return item.key == name; });
  return found == items.end() ? nullptr : &*found;
}

std::string_view DecodeText(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (bytes.starts_with("\xFF\xFE")) return storage = DecodeUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return storage = DecodeUtf16(bytes.substr(2), true);
  // Without a mark, UTF-16 shows by the zero half of its first, ASCII, character.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    return storage = DecodeUtf16(bytes, bytes[0] == 0);
  return bytes;
}

std::string DecodeText(std::string_view bytes) {
  std::string storage;
  return std::string(DecodeText(bytes, storage));
}

std::string EncodeTextLike(std::string_view text, std::string_view original) {
  if (original.starts_with("\xEF\xBB\xBF")) return Cat(original.substr(0, 3), text);
  if (original.starts_with("\xFF\xFE") || original.starts_with("\xFE\xFF"))
    return Cat(original.substr(0, 2), EncodeUtf16(text, original[0] == '\xFE'));
  const bool is_utf16 = original.size() >= 2 && (original[0] == 0) != (original[1] == 0);
  return is_utf16 ? EncodeUtf16(text, original[0] == 0) : std::string(text);
}

absl::Status VisitJson(std::string_view text, JsonVisitor& visitor) {
  return Parser(text, visitor).ParseDocument();
}

absl::StatusOr<Json> ParseJson(std::string_view text) {
  TreeBuilder builder;
  RETURN_IF_ERROR(VisitJson(text, builder));
  return builder.Take();
}

absl::Status ErrorAt(std::string_view text, size_t offset, std::string_view code,
                     std::string_view message) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return ContentError(
      code, message, std::count(before.begin(), before.end(), '\n') + 1,
      std::count_if(line.begin(), line.end(), [](char c) { return (c & 0xC0) != 0x80; }) + 1);
}

std::string QuoteJson(std::string_view text) {
  std::string out = "\"";
  for (const char c : IsUtf8(text) ? std::string(text) : Printable(text)) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<uint8_t>(c) < 0x20 ? absl::StrFormat("\\u%04x", c) : std::string(1, c);
  }
  return out + '"';
}

std::string WriteJson(const Json& value) {
  if (value.Is(Json::Kind::kNull)) return "null";
  if (value.Is(Json::Kind::kBool)) return value.boolean ? "true" : "false";
  if (value.Is(Json::Kind::kString)) return QuoteJson(value.string);
  if (value.Is(Json::Kind::kNumber)) {
    if (!value.string.empty()) return value.string;
    if (std::abs(value.number) < kExactIntegers && value.number == std::floor(value.number))
      return Cat(static_cast<int64_t>(value.number));
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, value.number).ptr};
  }
  const bool is_object = value.Is(Json::Kind::kObject);
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Json& item : value.items)
    items.push_back(Cat(is_object ? QuoteJson(item.key) + ":" : "", WriteJson(item)));
  return Cat(is_object ? "{" : "[", Join(items, ","), is_object ? "}" : "]");
}

}  // namespace content
