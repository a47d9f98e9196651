#include "cooker/importers/gltf/document.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace content::gltf {
namespace {
// An exporter's habit repeats for every node or mesh, and the first few say all there is to say.
constexpr size_t kMaxWarningsOfOneCode = 5;
}  // namespace

bool Property::Expect(Json::Kind kind, std::string_view what) const {
  if (present() && !Is(kind)) Record(Cat("must be ", what));
  return Is(kind);
}

Property Property::operator[](std::string_view name) const {
  const Json* member = Expect(Json::Kind::kObject, "an object") ? value_->Find(name) : nullptr;
  return {document_, member, member != nullptr ? member : nearest_, name};
}

std::vector<Property> Property::Members() const {
  std::vector<Property> members;
  if (!Expect(Json::Kind::kObject, "an object")) return members;
  for (const Json& member : value_->items)
    members.push_back({document_, &member, &member, member.key});
  // The order of members means nothing in JSON, so it must not show in what is cooked.
  std::stable_sort(members.begin(), members.end(),
                   [](const Property& a, const Property& b) { return a.key_ < b.key_; });
  members.erase(std::unique(members.begin(), members.end(),
                            [](const Property& a, const Property& b) { return a.key_ == b.key_; }),
                members.end());
  return members;
}

size_t Property::size() const {
  return Expect(Json::Kind::kArray, "an array") ? value_->items.size() : 0;
}

Property Property::At(size_t index) const {
  if (index >= size()) return {document_, nullptr, nearest_, ""};
  return {document_, &value_->items[index], &value_->items[index], ""};
}

std::vector<Property> Property::Items() const {
  std::vector<Property> items;
  items.reserve(size());
  for (size_t i = 0; i < size(); ++i) items.push_back(At(i));
  return items;
}

Property Property::Required() const {
  if (!present()) Record("is missing");
  return *this;
}

bool Property::Bool(bool fallback) const {
  return Expect(Json::Kind::kBool, "true or false") ? value_->boolean : fallback;
}

float Property::Float(float fallback) const {
  if (!Expect(Json::Kind::kNumber, "a number")) return fallback;
  // Exporters write the largest float, rounded up in print, to mean "no limit".
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value_->number, -kLargest, kLargest));
}

uint32_t Property::Unsigned(uint32_t fallback) const {
  if (!Expect(Json::Kind::kNumber, "a number")) return fallback;
  const double number = value_->number;
  if (number >= 0 && number <= UINT32_MAX && number == std::floor(number))
    return static_cast<uint32_t>(number);
  Record(Cat("must be a whole number from 0 to ", UINT32_MAX));
  return fallback;
}

std::string_view Property::String(std::string_view fallback) const {
  return Expect(Json::Kind::kString, "a string") ? std::string_view(value_->string) : fallback;
}

std::vector<float> Property::FloatList() const {
  std::vector<float> numbers(size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = At(i).Float(0);
  return numbers;
}

std::string Property::ToJson() const { return present() ? WriteJson(*value_) : ""; }

std::optional<uint32_t> Property::IndexInto(std::string_view list) const {
  if (!present()) return std::nullopt;
  const size_t count = Property(*document_)[list].size();
  const uint32_t index = Unsigned(UINT32_MAX);
  if (index < count) return index;
  Record(Cat("is ", index, ", but the length of \"", list, "\" is ", count));
  return std::nullopt;
}

Property Property::ElementOf(std::string_view list) const {
  const std::optional<uint32_t> index = IndexInto(list);
  return index ? Property(*document_)[list].At(*index)
               : Property(document_, nullptr, nearest_, key_);
}

// Found from the value's offset when asked, so that reading builds no strings.
std::string Property::Path() const {
  std::string path;
  for (const Json* parent = &document_->json; parent != nearest_;) {
    const auto child =
        std::partition_point(parent->items.begin(), parent->items.end(),
                             [&](const Json& item) { return item.end <= nearest_->begin; });
    path += parent->Is(Json::Kind::kArray) ? Cat("[", child - parent->items.begin(), "]")
                                           : Cat(".", Printable(TruncateUtf8(child->key, 64)));
    parent = &*child;
  }
  if (value_ == nullptr && !key_.empty()) path += Cat(".", key_);
  return path.starts_with('.') ? path.substr(1) : Cat("the file", path);
}

absl::Status Property::Error(std::string_view code, std::string_view message) const {
  if (!document_->fault.ok()) return document_->fault;
  const std::string text = Cat(Path(), " ", message);
  return document_->has_lines ? ErrorAt(document_->text, nearest_->begin, code, text)
                              : ContentError(code, text);
}

void Property::Warn(std::string_view code, std::string_view message) const {
  Diagnostics& all = document_->diagnostics;
  const size_t earlier =
      std::count_if(all.begin(), all.end(), [&](const Diagnostic& d) { return d.code == code; });
  if (earlier >= kMaxWarningsOfOneCode || !document_->fault.ok()) return;
  all.push_back(ToDiagnostic(Error(code, Cat(message, earlier + 1 == kMaxWarningsOfOneCode
                                                          ? " (any more of these are not listed)"
                                                          : ""))));
  all.back().severity = Severity::kWarning;
}

absl::Status Property::Reject(std::string_view rule) const {
  document_->fault =
      Error("invalid-gltf", Cat(rule, "; the file is not valid glTF, so export it again"));
  return document_->fault;
}

void Property::RejectCount(size_t count) const {
  Record(Cat("must have ", Counted(count, "number")));
}

}  // namespace content::gltf
