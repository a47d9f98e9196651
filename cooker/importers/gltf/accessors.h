// Decodes accessors of every form: interleaved, normalised, sparse, or with no data at all.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_ACCESSORS_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_ACCESSORS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/gltf/buffers.h"
#include "cooker/importers/gltf/document.h"

namespace content::gltf {

struct FloatArray {
  uint8_t components = 0;
  std::shared_ptr<const std::vector<float>> values;

  size_t count() const { return values->size() / components; }
};

// Each `reference` is a property whose value is an accessor's index.
class Accessors {
 public:
  explicit Accessors(Buffers& buffers) : buffers_(buffers) {}

  // Decodes an accessor once, however often it is asked for.
  absl::StatusOr<FloatArray> ReadFloats(const Property& reference);
  absl::StatusOr<std::vector<uint32_t>> ReadIndices(const Property& reference);

 private:
  Buffers& buffers_;
  std::map<uint32_t, FloatArray> decoded_;
};

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_ACCESSORS_H_
