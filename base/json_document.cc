#include "base/json_document.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/hash.h"
#include "base/status.h"

namespace content {
namespace {

using Kind = Json::Kind;

class MemberFinder : public JsonVisitor {
 public:
  MemberFinder(std::string_view text, std::string_view key) : text_(text), key_(key) {}

  void Key(const std::string& key, uint32_t /*begin*/, uint32_t /*end*/) override {
    if (depth_ == 1) is_wanted_ = key == key_ && found_.value.empty();
  }
  void Scalar(Json& value) override {
    if (depth_ == 1) EndMember(value.begin, value.end);
  }
  void Open(Kind kind, uint32_t begin) override {
    if (depth_ == 0) found_ = {.in_object = kind == Kind::kObject, .append_at = begin + 1};
    if (depth_++ == 1) begin_ = begin;
  }
  void Close(uint32_t end) override {
    if (--depth_ == 1) EndMember(begin_, end);
  }

  const OuterMember& found() const { return found_; }

 private:
  void EndMember(uint32_t begin, uint32_t end) {
    if (is_wanted_) found_.value = text_.substr(begin, end - begin);
    found_.append_at = end;
    found_.has_members = true;
  }

  std::string_view text_;
  std::string_view key_;
  OuterMember found_;
  int depth_ = 0;
  uint32_t begin_ = 0;
  bool is_wanted_ = false;
};

}  // namespace

class JsonDocument::Builder : public JsonVisitor {
 public:
  explicit Builder(std::vector<Entry>& entries) : entries_(entries) {}

  void Key(const std::string& /*key*/, uint32_t begin, uint32_t end) override {
    entries_.push_back({begin, end});
  }
  void Scalar(Json& value) override { entries_.push_back({value.begin, value.end}); }
  void Open(Kind /*kind*/, uint32_t begin) override {
    open_.push_back(entries_.size());
    entries_.push_back({begin});
  }
  void Close(uint32_t /*end*/) override {
    entries_[open_.back()].end = entries_.size();
    open_.pop_back();
  }

 private:
  std::vector<Entry>& entries_;
  std::vector<size_t> open_;
};

absl::StatusOr<std::unique_ptr<JsonDocument>> JsonDocument::Parse(std::string_view text) {
  auto document = std::make_unique<JsonDocument>();
  document->text_ = text;
  // Each entry but the first follows one of these, so the list never has to move.
  const size_t marks = std::count_if(text.begin(), text.end(), [](char c) {
    return c == ',' || c == ':' || c == '[' || c == '{';
  });
  document->entries_.reserve(std::min(marks, text.size() / 2 + kMaxJsonDepth) + 1);
  Builder builder(document->entries_);
  RETURN_IF_ERROR(VisitJson(text, builder));
  document->nulled_.resize(document->entries_.size());
  return document;
}

std::string_view JsonDocument::Token(uint32_t index) const {
  return text_.substr(entries_[index].begin, entries_[index].end - entries_[index].begin);
}

std::string JsonDocument::StringAt(uint32_t index) const {
  const std::string_view quoted = Token(index);
  return quoted.find('\\') == std::string_view::npos
             ? std::string(quoted.substr(1, quoted.size() - 2))
             : ParseJson(quoted)->string;
}

Kind JsonValue::kind() const {
  if (document_ == nullptr || document_->nulled_[index_]) return Kind::kNull;
  const char first = document_->text_[offset()];
  if (first == '{') return Kind::kObject;
  if (first == '[') return Kind::kArray;
  if (first == '"') return Kind::kString;
  if (first == 'n') return Kind::kNull;
  return first == 't' || first == 'f' ? Kind::kBool : Kind::kNumber;
}

bool JsonValue::boolean() const { return Is(Kind::kBool) && document_->text_[offset()] == 't'; }

double JsonValue::number() const {
  double number = 0;
  if (Is(Kind::kNumber)) {
    const std::string_view digits = document_->Token(index_);
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return number;
}

std::string JsonValue::string() const {
  return Is(Kind::kString) ? document_->StringAt(index_) : "";
}

std::string JsonValue::key() const {
  if (!is_member_) return "";
  const auto renamed = document_->renamed_.find(index_);
  return renamed == document_->renamed_.end() ? document_->StringAt(index_ - 1) : renamed->second;
}

bool JsonValue::HasKey(std::string_view name) const {
  if (!is_member_) return false;
  const std::string_view quoted = document_->Token(index_ - 1);
  if (!document_->renamed_.empty() || quoted.find('\\') != std::string_view::npos)
    return key() == name;
  return quoted.substr(1, quoted.size() - 2) == name;
}

uint32_t JsonValue::key_offset() const {
  return is_member_ ? document_->entries_[index_ - 1].begin : 0;
}
uint32_t JsonValue::offset() const {
  return document_ == nullptr ? 0 : document_->entries_[index_].begin;
}
uint32_t JsonValue::end_offset() const { return document_->entries_[index_].end; }

uint32_t JsonValue::IndexAfter() const {
  const char first = document_->text_[offset()];
  return first == '{' || first == '[' ? document_->entries_[index_].end : index_ + 1;
}

JsonValue::Iterator JsonValue::begin() const {
  if (Is(Kind::kObject)) return Iterator({document_, index_ + 2, true});
  return Iterator(Is(Kind::kArray) ? JsonValue(document_, index_ + 1, false) : JsonValue());
}

JsonValue::Iterator JsonValue::end() const {
  if (Is(Kind::kObject)) return Iterator({document_, IndexAfter() + 1, true});
  return Iterator(Is(Kind::kArray) ? JsonValue(document_, IndexAfter(), false) : JsonValue());
}

size_t JsonValue::CountItems() const {
  size_t count = 0;
  for ([[maybe_unused]] const JsonValue item : *this) ++count;
  return count;
}

JsonValue JsonValue::Find(std::string_view name) const {
  if (!Is(Kind::kObject)) return {};
  for (const JsonValue member : *this) {
    if (member.HasKey(name)) return member;
  }
  return {};
}

// By sorting hashes, since a set of the keys would be many times the size of their text.
std::vector<JsonValue> JsonValue::RepeatedMembers(size_t most) const {
  if (!Is(Kind::kObject)) return {};
  std::vector<std::pair<uint32_t, uint32_t>> hashed;
  hashed.reserve(CountItems());
  for (const JsonValue member : *this)
    hashed.emplace_back(HashBytes64(member.key()), member.index_);
  std::sort(hashed.begin(), hashed.end());
  std::vector<JsonValue> repeated;
  std::vector<std::string> keys;
  for (size_t i = 1; i < hashed.size() && repeated.size() < most; ++i) {
    if (hashed[i].first != hashed[i - 1].first) {
      keys.clear();
      continue;
    }
    if (keys.empty()) keys.push_back(JsonValue(document_, hashed[i - 1].second, true).key());
    const JsonValue member(document_, hashed[i].second, true);
    if (std::count(keys.begin(), keys.end(), member.key()) > 0) {
      repeated.push_back(member);
    } else {
      keys.push_back(member.key());
    }
  }
  return repeated;
}

std::string JsonValue::WriteScalar() const {
  if (Is(Kind::kNull)) return "null";
  if (Is(Kind::kString)) return QuoteJson(string());
  // A long whole number keeps its digits, and the reader knows which those are.
  constexpr size_t kExactDigits = 15;
  const std::string_view token = document_->Token(index_);
  return WriteJson(token.size() > kExactDigits ? *ParseJson(token)
                                               : Json{kind(), boolean(), number()});
}

void JsonValue::MakeNull() const {
  if (document_ != nullptr) document_->nulled_[index_] = true;
}

void JsonValue::RenameKey(std::string_view name) const { document_->renamed_[index_] = name; }

absl::StatusOr<OuterMember> FindOuterMember(std::string_view text, std::string_view key) {
  MemberFinder finder(text, key);
  RETURN_IF_ERROR(VisitJson(text, finder));
  return finder.found();
}

}  // namespace content
