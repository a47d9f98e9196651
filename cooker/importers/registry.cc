#include "cooker/importers/registry.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/assimp/assimp_importer.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/importers/plain_importers.h"

namespace content {

const std::vector<Importer>& AllImporters() {
  static const auto* const importers = [] {
    auto* all = new std::vector<Importer>{
        GltfImporter(),
        AssimpImporter(),
        ImageImporter(),
    };
    for (const Importer& plain : PlainImporters()) all->push_back(plain);
    return all;
  }();
  return *importers;
}

const Importer* ImporterNamed(std::string_view name) {
  for (const Importer& importer : AllImporters()) {
    if (importer.name == name) return &importer;
  }
  return nullptr;
}

const Importer* ImporterFor(std::string_view path) {
  const std::string extension = AsciiLower(Extension(path));
  for (const Importer& importer : AllImporters()) {
    if (std::count(importer.extensions.begin(), importer.extensions.end(), extension) > 0)
      return &importer;
  }
  return nullptr;
}

}  // namespace content
