#include "cooker/scene/new_document.h"

#include <random>

#include "base/archive.h"
#include "base/text.h"
#include "format/identifiers.h"

namespace content {
namespace {

std::string RandomGuid() {
  std::random_device random;
  return QuoteJson(Guid::Derive(Serialize(random(), random(), random())).ToString());
}

constexpr char kMaterialBody[] = R"(  "shader": "gltf.pbr",
  "parameters": {
    "baseColorFactor": [1.0, 1.0, 1.0, 1.0],
    "metallicFactor": 0.0,
    "roughnessFactor": 1.0
  },
  "textures": {}
)";

constexpr char kTextureBody[] = R"(  "channels": {"r": 1, "g": 1, "b": 0, "a": 1}
)";

constexpr char kSpritesBody[] = R"(  "images": [],
  "folders": [],
  "page_size": 2048,
  "padding": 2
)";

}  // namespace

std::string NewDocument(DocumentKind kind, const std::string& name) {
  const std::string nodes = Cat("  \"nodes\": [\n    {\n      \"name\": ", QuoteJson(name),
                                ",\n      \"guid\": ", RandomGuid(),
                                ",\n      \"position\": [0.0, 0.0, 0.0]\n    }\n  ]\n");
  return Cat("{\n  \"version\": \"", kDocumentVersion, "\",\n  \"guid\": ", RandomGuid(), ",\n",
             kind == DocumentKind::kMaterial  ? kMaterialBody
             : kind == DocumentKind::kTexture ? kTextureBody
             : kind == DocumentKind::kSprites ? kSpritesBody
                                              : nodes,
             "}\n");
}

}  // namespace content
