// A glTF document as it is being written: lists of JSON objects, and one binary buffer.

#ifndef CONTENT_CONTAINER_EXTRACT_GLTF_OUTPUT_H_
#define CONTENT_CONTAINER_EXTRACT_GLTF_OUTPUT_H_

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/mesh.h"

namespace content {

// JSON has no text for a number that is not finite, so that becomes 0.
std::string JsonNumber(float number);
std::string JsonNumbers(std::span<const float> numbers);
std::string JsonArray(const std::vector<std::string>& items);

// Each setter takes the place of an earlier value of that key.
class JsonObject {
 public:
  // Empty text sets nothing.
  JsonObject& Raw(std::string_view key, std::string json);
  JsonObject& Text(std::string_view key, std::string_view text);
  JsonObject& Integer(std::string_view key, uint64_t number);
  JsonObject& Number(std::string_view key, float number);
  JsonObject& Numbers(std::string_view key, std::span<const float> numbers);

  // glTF allows no empty lists, and has no use for empty objects, so these leave them out.
  JsonObject& List(std::string_view key, const std::vector<std::string>& items);
  JsonObject& Object(std::string_view key, const JsonObject& object);

  // Stored JSON, which is left out if it does not parse.
  JsonObject& Stored(std::string_view key, std::string_view json);

  bool empty() const { return members_.empty(); }
  std::string str() const;

 private:
  std::map<std::string, std::string> members_;
};

struct AccessorShape {
  enum class Use : uint8_t { kData, kVertices, kIndices };
  enum Type : uint32_t { kUint16 = 5123, kUint32 = 5125, kFloat = 5126 };

  Use use = Use::kData;
  Type type = kFloat;
  uint32_t components = 1;  // 1 to 4, or 16.
  bool normalized = false;
  bool bounded = false;  // It records its least and greatest values. Only for floats.
};

class GltfOutput {
 public:
  // These give the position in the list.
  uint32_t Add(const std::string& list, const JsonObject& item);
  uint32_t AddOnce(const std::string& list, const JsonObject& item);
  uint32_t AddView(std::string_view bytes, JsonObject view = {});
  uint32_t AddLight(const JsonObject& light);

  // Copies `count` elements, at least one, which start `stride` bytes apart, or with no gaps if
  // that is 0.
  uint32_t AddAccessor(const AccessorShape& shape, std::string_view bytes, uint64_t count,
                       uint64_t stride = 0);

  void UseExtension(const std::string& name, bool required = false);

  absl::StatusOr<std::string> ToGlb() const;

 private:
  std::map<std::string, std::vector<std::string>> lists_;
  std::map<std::string, uint32_t> added_once_;
  std::vector<std::string> lights_;
  std::set<std::string> used_;
  std::set<std::string> required_;
  std::string buffer_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GLTF_OUTPUT_H_
