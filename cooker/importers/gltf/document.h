// Typed access to a glTF file's JSON. A value of the wrong type, or an index out of range, records
// a fault in the document and reads as if it were absent. So a reader takes several values, all
// safe to use, and then asks once whether they were sound.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_DOCUMENT_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_DOCUMENT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/diagnostic.h"
#include "base/json.h"

namespace content::gltf {

struct Document {
  std::string text;
  Json json;
  bool has_lines = true;  // False for a GLB, where a line number would help nobody.
  absl::Status fault;     // The first.
  Diagnostics diagnostics;
};

// A place in a document, which may hold nothing. JSON's null counts as nothing.
class Property {
 public:
  explicit Property(Document& document) : Property(&document, &document.json, &document.json, "") {}

  bool present() const { return value_ != nullptr && !value_->Is(Json::Kind::kNull); }
  bool Is(Json::Kind kind) const { return present() && value_->Is(kind); }
  std::string_view key() const { return key_; }

  // `name` must outlive the result.
  Property operator[](std::string_view name) const;
  Property Extension(std::string_view name) const { return (*this)["extensions"][name]; }
  std::vector<Property> Members() const;

  size_t size() const;  // Of an array.
  Property At(size_t index) const;
  std::vector<Property> Items() const;

  // Records a fault if it is absent.
  Property Required() const;

  bool Bool(bool fallback) const;
  float Float(float fallback) const;  // Always finite.
  uint32_t Unsigned(uint32_t fallback = 0) const;
  std::string_view String(std::string_view fallback = "") const;

  template <size_t N>
  std::array<float, N> Floats(std::array<float, N> values) const {
    if (!present()) return values;
    if (size() != N) RejectCount(N);
    for (size_t i = 0; i < N; ++i) values[i] = At(i).Float(values[i]);
    return values;
  }

  std::vector<float> FloatList() const;
  std::string ToJson() const;  // On one line; "" if it is absent.

  // Reads an index into the top-level array `list`, and gives it or the element that it names.
  std::optional<uint32_t> IndexInto(std::string_view list) const;
  Property ElementOf(std::string_view list) const;

  // Such as "meshes[0].primitives[1]".
  std::string Path() const;

  // Each of these follows the path with `message`. Error gives an earlier fault if there is one,
  // since that may be the cause.
  absl::Status Error(std::string_view code, std::string_view message) const;
  void Warn(std::string_view code, std::string_view message) const;

  // Records, and returns, that the property breaks the specification.
  absl::Status Reject(std::string_view rule) const;

  absl::Status status() const { return document_->fault; }

 private:
  Property(Document* document, const Json* value, const Json* nearest, std::string_view key)
      : document_(document), value_(value), nearest_(nearest), key_(key) {}

  // Whether it is present and of that kind. Being of another kind is a fault.
  bool Expect(Json::Kind kind, std::string_view what) const;
  void Record(std::string_view rule) const { Reject(rule).IgnoreError(); }
  void RejectCount(size_t count) const;

  Document* document_;
  const Json* value_;
  const Json* nearest_;  // The value, or the closest one that encloses its place.
  std::string_view key_;
};

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_DOCUMENT_H_
