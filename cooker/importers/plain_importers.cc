#include "cooker/importers/plain_importers.h"

namespace content {

std::vector<Importer> PlainImporters() {
  using Makes = Importer::Makes;
  return {
      {"scene", "1", Makes::kScene, {".scene"}},
      {"prototype", "1", Makes::kPrototype, {".prototype"}},
      {"material", "1", Makes::kMaterial, {".mat"}},
      {"data", "1", Makes::kData, {}},
      {kCommandImporter, "1", Makes::kRaw, {}},
      {"raw",
       "1",
       Makes::kRaw,
       {// Audio.
        ".aif", ".aiff", ".bank", ".bnk", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav",
        ".wem",
        // Fonts.
        ".otf", ".ttc", ".ttf", ".woff", ".woff2",
        // Video.
        ".bk2", ".mkv", ".mov", ".mp4", ".ogv", ".webm",
        // Shaders.
        ".comp", ".frag", ".geom", ".glsl", ".hlsl", ".hlsli", ".metal", ".slang", ".spv", ".tesc",
        ".tese", ".vert", ".wgsl",
        // Scripts.
        ".as", ".js", ".lua", ".luau", ".nut", ".py", ".wasm", ".wren"}},
  };
}

}  // namespace content
