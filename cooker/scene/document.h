// Reads an authored file, and checks all that needs no other file. schemas/ has the same rules for
// editors.

#ifndef CONTENT_COOKER_SCENE_DOCUMENT_H_
#define CONTENT_COOKER_SCENE_DOCUMENT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cooker/scene/problems.h"

namespace content {

enum class DocumentKind : uint8_t { kScene, kPrototype, kMaterial, kData };

inline constexpr char kDocumentVersion[] = "0.1.0";

// A node has at most one of these.
inline constexpr std::string_view kComponents[] = {
    "mesh", "camera", "point_light", "directional_light", "spot_light", "prototype"};

struct AuthoredDocument {
  std::string text;
  // Every known key has a value of the right form, or null. Misspellings that are accepted are put
  // right, and rotations are normalised.
  Json root;
  Problems problems;
  Diagnostics unreadable;  // Why it is not JSON at all.

  bool failed() const { return problems.failed() || !unreadable.empty(); }
  Diagnostics diagnostics() const {
    return unreadable.empty() ? problems.Locate(text) : unreadable;
  }
};

AuthoredDocument ReadDocument(DocumentKind kind, std::string_view bytes);

// An object's member, unless that is absent or null.
const Json* Given(const Json& object, std::string_view key);
float NumberOr(const Json& object, std::string_view key, float fallback);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_DOCUMENT_H_
