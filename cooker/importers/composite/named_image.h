#ifndef CONTENT_COOKER_IMPORTERS_COMPOSITE_NAMED_IMAGE_H_
#define CONTENT_COOKER_IMPORTERS_COMPOSITE_NAMED_IMAGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// One of the images that a texture or an atlas is made from.
struct NamedImage {
  std::string input;        // For ImportRequest::read_input.
  std::string label;        // For people.
  bool is_directx = false;  // If it is a layer of normals, its green is flipped.

  void Fields(auto& f) { f(input, label, is_directx); }
};

// What is wrong with it is said with its label. Its warnings are left to its own source.
absl::StatusOr<SourceImage> ReadNamedImage(const ImportRequest& request, const NamedImage& image,
                                           bool keep_bits);

// For a recipe that no link of ours wrote.
absl::Status GarbledRecipe();
absl::Status CheckTexelCount(uint64_t count);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_COMPOSITE_NAMED_IMAGE_H_
