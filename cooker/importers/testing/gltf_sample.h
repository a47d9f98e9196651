// For tests: writes small glTF files.

#ifndef CONTENT_COOKER_IMPORTERS_TESTING_GLTF_SAMPLE_H_
#define CONTENT_COOKER_IMPORTERS_TESTING_GLTF_SAMPLE_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/archive.h"

namespace content {

// Starts as one node, "Tri", whose mesh is one triangle with its positions in accessor 0.
class GltfSample {
 public:
  GltfSample();

  // Sets a top-level member to some JSON. "" removes it.
  GltfSample& Set(const std::string& name, std::string json);

  // Makes the only mesh one primitive with these members.
  GltfSample& SetPrimitive(std::string_view members);

  // Each appends to its list; `members` is JSON without braces.
  GltfSample& AddView(std::string_view bytes, std::string_view members = "");
  GltfSample& AddAccessor(std::string_view members);

  // Appends a view of `values` and an accessor to all of it.
  template <class T>
  GltfSample& Add(std::string_view type, const std::vector<T>& values, bool normalized = false) {
    constexpr int kSigned = 5120 + sizeof(T) / 2 * 2;
    constexpr int kComponent =
        std::is_floating_point_v<T> ? 5126 : kSigned + (std::is_unsigned_v<T> ? 1 : 0);
    return AddArray(type, kComponent, values.size(), AsBytes(values), normalized);
  }

  const std::string& binary() const { return binary_; }
  std::string ToGltf(std::string_view buffer_uri) const;
  std::string ToGlb() const;

 private:
  GltfSample& AddArray(std::string_view type, int component, size_t numbers, std::string_view bytes,
                       bool normalized);

  std::map<std::string, std::string> members_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
  std::string binary_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TESTING_GLTF_SAMPLE_H_
