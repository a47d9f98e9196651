#include "container/extract/gltf_output.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/json.h"
#include "base/text.h"

namespace content {
namespace {

void AddBounds(std::string_view floats, uint32_t components, JsonObject& accessor) {
  std::vector<float> least(components, std::numeric_limits<float>::infinity());
  std::vector<float> most(components, -std::numeric_limits<float>::infinity());
  for (size_t i = 0; i < floats.size() / sizeof(float); ++i) {
    const auto value = LoadAt<float>(floats, i * sizeof(float));
    least[i % components] = std::min(least[i % components], value);
    most[i % components] = std::max(most[i % components], value);
  }
  accessor.Numbers("min", least).Numbers("max", most);
}

std::string TypeName(uint32_t components) {
  if (components == 1) return "SCALAR";
  return components == 16 ? "MAT4" : Cat("VEC", components);
}

}  // namespace

std::string JsonNumber(float number) {
  if (!std::isfinite(number)) return "0";
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

std::string JsonNumbers(std::span<const float> numbers) {
  std::vector<std::string> items;
  for (const float number : numbers) items.push_back(JsonNumber(number));
  return JsonArray(items);
}

std::string JsonArray(const std::vector<std::string>& items) {
  return Cat("[", Join(items, ","), "]");
}

JsonObject& JsonObject::Raw(std::string_view key, std::string json) {
  if (!json.empty()) members_[std::string(key)] = std::move(json);
  return *this;
}
JsonObject& JsonObject::Text(std::string_view key, std::string_view text) {
  return text.empty() ? *this : Raw(key, QuoteJson(text));
}
JsonObject& JsonObject::Integer(std::string_view key, uint64_t number) {
  return Raw(key, Cat(number));
}
JsonObject& JsonObject::Number(std::string_view key, float number) {
  return Raw(key, JsonNumber(number));
}
JsonObject& JsonObject::Numbers(std::string_view key, std::span<const float> numbers) {
  return numbers.empty() ? *this : Raw(key, JsonNumbers(numbers));
}
JsonObject& JsonObject::List(std::string_view key, const std::vector<std::string>& items) {
  return items.empty() ? *this : Raw(key, JsonArray(items));
}
JsonObject& JsonObject::Object(std::string_view key, const JsonObject& object) {
  return object.empty() ? *this : Raw(key, object.str());
}
JsonObject& JsonObject::Stored(std::string_view key, std::string_view json) {
  if (json.empty()) return *this;
  const absl::StatusOr<Json> value = ParseJson(json);
  return value.ok() ? Raw(key, WriteJson(*value)) : *this;
}

std::string JsonObject::str() const {
  std::string text = "{";
  for (const auto& [key, value] : members_)
    text += Cat(text.size() > 1 ? "," : "", QuoteJson(key), ":", value);
  return text + "}";
}

uint32_t GltfOutput::Add(const std::string& list, const JsonObject& item) {
  std::vector<std::string>& items = lists_[list];
  items.push_back(item.str());
  return items.size() - 1;
}

uint32_t GltfOutput::AddOnce(const std::string& list, const JsonObject& item) {
  const auto [entry, is_new] = added_once_.try_emplace(list + item.str());
  if (is_new) entry->second = Add(list, item);
  return entry->second;
}

uint32_t GltfOutput::AddView(std::string_view bytes, JsonObject view) {
  view.Integer("buffer", 0).Integer("byteOffset", buffer_.size());
  buffer_ += bytes;
  buffer_.resize(AlignUp(buffer_.size(), 4));
  return Add("bufferViews", view.Integer("byteLength", bytes.size()));
}

uint32_t GltfOutput::AddLight(const JsonObject& light) {
  UseExtension("KHR_lights_punctual");
  lights_.push_back(light.str());
  return lights_.size() - 1;
}

uint32_t GltfOutput::AddAccessor(const AccessorShape& shape, std::string_view bytes, uint64_t count,
                                 uint64_t stride) {
  constexpr uint32_t kArrayBuffer = 34962;
  constexpr uint32_t kElementArrayBuffer = 34963;
  const size_t size = shape.components * (shape.type == AccessorShape::kUint16 ? 2 : 4);
  const size_t step = shape.use == AccessorShape::Use::kVertices ? AlignUp(size, 4) : size;
  std::string packed(count * step, '\0');
  for (uint64_t i = 0; i < count; ++i)
    bytes.copy(&packed[i * step], size, i * (stride == 0 ? size : stride));

  JsonObject view;
  if (shape.use == AccessorShape::Use::kIndices) view.Integer("target", kElementArrayBuffer);
  if (shape.use == AccessorShape::Use::kVertices)
    view.Integer("target", kArrayBuffer).Integer("byteStride", step);
  JsonObject accessor;
  accessor.Integer("bufferView", AddView(packed, view))
      .Integer("componentType", shape.type)
      .Integer("count", count)
      .Text("type", TypeName(shape.components));
  if (shape.normalized) accessor.Raw("normalized", "true");
  if (shape.bounded) AddBounds(packed, shape.components, accessor);
  return Add("accessors", accessor);
}

void GltfOutput::UseExtension(const std::string& name, bool required) {
  used_.insert(QuoteJson(name));
  if (required) required_.insert(QuoteJson(name));
}

absl::StatusOr<std::string> GltfOutput::ToGlb() const {
  JsonObject root;
  root.Object("asset", JsonObject().Text("version", "2.0").Text("generator", "contentctl"))
      .Integer("scene", 0)
      .List("extensionsUsed", {used_.begin(), used_.end()})
      .List("extensionsRequired", {required_.begin(), required_.end()})
      .Object("extensions",
              JsonObject().Object("KHR_lights_punctual", JsonObject().List("lights", lights_)));
  for (const auto& [name, items] : lists_) root.List(name, items);
  if (!buffer_.empty())
    root.List("buffers", {JsonObject().Integer("byteLength", buffer_.size()).str()});
  std::string json = root.str();
  json.resize(AlignUp(json.size(), 4), ' ');

  const uint64_t size = 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
  if (size > UINT32_MAX)
    return ContentError("limit-exceeded",
                        "a .glb cannot hold more than 4 GiB; extract its parts one by one");
  ByteWriter file;
  file.Raw("glTF");
  file(uint32_t{2}, static_cast<uint32_t>(size), static_cast<uint32_t>(json.size()));
  file.Raw("JSON");
  file.Raw(json);
  if (!buffer_.empty()) {
    file(static_cast<uint32_t>(buffer_.size()));
    file.Raw({"BIN\0", 4});
    file.Raw(buffer_);
  }
  return file.Take();
}

}  // namespace content
