#include "cooker/importers/testing/gltf_sample.h"

#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace content {

GltfSample::GltfSample() {
  Set("asset", R"({"version":"2.0"})");
  Set("scenes", R"([{"nodes":[0]}])");
  Set("nodes", R"([{"name":"Tri","mesh":0}])");
  SetPrimitive(R"("attributes":{"POSITION":0})");
  Add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

GltfSample& GltfSample::Set(const std::string& name, std::string json) {
  members_[name] = std::move(json);
  return *this;
}

GltfSample& GltfSample::SetPrimitive(std::string_view members) {
  return Set("meshes", Cat(R"([{"primitives":[{)", members, "}]}]"));
}

GltfSample& GltfSample::AddView(std::string_view bytes, std::string_view members) {
  views_.push_back(Cat(R"({"buffer":0,"byteOffset":)", binary_.size(), R"(,"byteLength":)",
                       bytes.size(), members.empty() ? "" : ",", members, "}"));
  binary_ += bytes;
  binary_.resize(AlignUp(binary_.size(), 4));
  return *this;
}

GltfSample& GltfSample::AddAccessor(std::string_view members) {
  accessors_.push_back(Cat("{", members, "}"));
  return *this;
}

GltfSample& GltfSample::AddArray(std::string_view type, int component, size_t numbers,
                                 std::string_view bytes, bool normalized) {
  const size_t count = numbers / (type == "SCALAR" ? 1 : type[3] - '0');
  AddAccessor(Cat(R"("bufferView":)", views_.size(), R"(,"type":)", QuoteJson(type),
                  R"(,"componentType":)", component, R"(,"count":)", count,
                  normalized ? R"(,"normalized":true)" : ""));
  return AddView(bytes);
}

std::string GltfSample::ToGltf(std::string_view buffer_uri) const {
  std::string text =
      Cat(R"({"buffers":[{"byteLength":)", binary_.size(),
          buffer_uri.empty() ? "" : R"(,"uri":)" + QuoteJson(buffer_uri), "}],\n\"bufferViews\":[",
          Join(views_, ","), "],\n\"accessors\":[", Join(accessors_, ","), "]");
  for (const auto& [name, json] : members_) {
    if (!json.empty()) text += Cat(",\n", QuoteJson(name), ":", json);
  }
  return text + "}";
}

std::string GltfSample::ToGlb() const {
  std::string json = ToGltf("");
  json.resize(AlignUp(json.size(), 4), ' ');
  const auto size = [](size_t bytes) { return Serialize(static_cast<uint32_t>(bytes)); };
  return Cat("glTF", size(2), size(28 + json.size() + binary_.size()), size(json.size()), "JSON",
             json, size(binary_.size()), std::string("BIN\0", 4), binary_);
}

}  // namespace content
