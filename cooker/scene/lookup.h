// All that cooking an authored file may ask of the rest of the project.

#ifndef CONTENT_COOKER_SCENE_LOOKUP_H_
#define CONTENT_COOKER_SCENE_LOOKUP_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cooker/contract/target.h"
#include "cooker/scene/document.h"
#include "format/material.h"
#include "format/scene.h"
#include "format/texture.h"

namespace content {

struct AuthoredFile {
  std::string source;
  Guid guid;
  std::string_view bytes;  // From a Lookup, they last as long as that does.
};

class Lookup {
 public:
  virtual ~Lookup() = default;

  // Says what will soon be asked for, so that it can be fetched together: `instanced` as prototypes
  // or models, and `others` by Find. False if the file is to be cooked again later in any case.
  virtual bool Expect(const std::set<std::string>& /*instanced*/,
                      const std::set<std::string>& /*others*/) {
    return true;
  }

  // Takes a GUID, a virtual path or a key.
  virtual Target Find(const std::string& reference) = 0;
  // If the reference is to an image, gives its texture for that usage, or for the image's own.
  virtual Target FindTexture(const std::string& reference, std::optional<TextureUsage> usage,
                             uint8_t alpha_threshold) = 0;
  // The file, if the reference is to an authored one of that kind which can be read.
  virtual std::optional<AuthoredFile> ReadAuthored(const std::string& reference,
                                                   DocumentKind kind) = 0;

  // These take a target that has a handle of the right type.
  virtual std::vector<AssetHandle> MaterialsOf(const Target& mesh) = 0;
  virtual Material ReadMaterial(const Target& material) = 0;
  // Without the root that is added above several.
  virtual Scene ReadModel(const Target& model) = 0;
  // Those that its meta lists from earlier exports.
  virtual std::map<std::string, Guid> GoneNodesOf(const Target& model) = 0;

  // The paths by which loading the target would load the asset being cooked; empty if it would not.
  virtual std::vector<std::string> WayBackFrom(const Target& target) = 0;
  // The default material or the fallback texture.
  virtual AssetHandle StandIn(AssetType type) = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_LOOKUP_H_
