// Turns one document's references into the handles of its descriptor.

#ifndef CONTENT_COOKER_SCENE_RESOLVER_H_
#define CONTENT_COOKER_SCENE_RESOLVER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cooker/scene/layered_json.h"
#include "cooker/scene/lookup.h"
#include "cooker/scene/problems.h"

namespace content {

// Keeps each handle once. One is weak if every use of it is.
class HandleList {
 public:
  uint32_t Add(const AssetHandle& handle, bool weak = false);
  // Returns the new position of each.
  std::vector<uint32_t> AddAll(const References& references);
  References Finish() const;

 private:
  std::map<AssetHandle, uint32_t> positions_;
  std::vector<AssetHandle> handles_;
  std::vector<bool> weak_;
};

class Resolver {
 public:
  Resolver(Lookup& lookup, Problems& problems) : lookup_(lookup), problems_(problems) {}

  // These report what is wrong with a reference, as CheckTarget does.
  Target Find(const WrittenReference& reference, AssetType wanted) {
    return Check(reference, lookup_.Find(reference.text), wanted);
  }
  Target Find(JsonValue reference, AssetType wanted) {
    return Find(problems_.ReferenceAt(reference), wanted);
  }
  Target Check(const WrittenReference& reference, Target target, AssetType wanted);

  // The same for what is inherited from, without which the file cannot be cooked.
  std::optional<Target> FindBase(JsonValue reference, AssetType wanted);
  void RefuseFailingBase(JsonValue reference, const std::string& source);

  // Adds the handle of an object with a "$ref", and gives its key; or "".
  std::string Follow(const LayeredJson& object);
  // A game's own JSON as it is cooked, with a key or null for each "$ref".
  std::string WithKeys(const LayeredJson& value);

  HandleList& handles() { return handles_; }

 private:
  void Write(const LayeredJson& value, std::string& out);

  Lookup& lookup_;
  Problems& problems_;
  HandleList handles_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_RESOLVER_H_
