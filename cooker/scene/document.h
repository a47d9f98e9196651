// Reads an authored file, and checks all that needs no other file. schemas/ has the same rules for
// editors.

#ifndef CONTENT_COOKER_SCENE_DOCUMENT_H_
#define CONTENT_COOKER_SCENE_DOCUMENT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/json_document.h"
#include "cooker/scene/problems.h"

namespace content {

enum class DocumentKind : uint8_t { kScene, kPrototype, kMaterial, kData, kTexture, kSprites };

inline constexpr char kDocumentVersion[] = "0.1.0";
inline constexpr size_t kMaxFlattenedNodes = 1'000'000;

// A node has at most one of these.
inline constexpr std::string_view kComponents[] = {
    "mesh", "camera", "point_light", "directional_light", "spot_light", "prototype"};

class AuthoredDocument {
 public:
  // `bytes` must outlive it.
  AuthoredDocument(DocumentKind kind, std::string_view bytes);
  AuthoredDocument(const AuthoredDocument&) = delete;

  // Every known key has a value of the right form, or null. Misspelt keys that are accepted are put
  // right.
  JsonValue root() const { return json_ == nullptr ? JsonValue() : json_->root(); }
  Problems& problems() { return problems_; }

  bool failed() const { return problems_.failed() || !unreadable_.empty(); }
  Diagnostics diagnostics() const {
    return unreadable_.empty() ? problems_.Locate(text_) : unreadable_;
  }

 private:
  std::string decoded_;
  std::string_view text_;
  std::unique_ptr<JsonDocument> json_;
  Problems problems_;
  Diagnostics unreadable_;  // Why it is not JSON at all.
};

// An object's member, unless that is absent or null.
JsonValue Given(JsonValue object, std::string_view key);

// Of a list of numbers.
double LengthOf(JsonValue vector);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_DOCUMENT_H_
