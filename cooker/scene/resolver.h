// Turns one document's references into the handles of its descriptor.

#ifndef CONTENT_COOKER_SCENE_RESOLVER_H_
#define CONTENT_COOKER_SCENE_RESOLVER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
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

  // Reports what is wrong with a reference. The result has a handle only if that is of the type
  // wanted; kNone takes any, and either type of material takes both.
  Target Find(const Json& reference, AssetType wanted) {
    return Check(reference, lookup_.Find(reference.string), wanted);
  }
  Target Check(const Json& reference, Target target, AssetType wanted);

  // The same for what is inherited from, without which the file cannot be cooked.
  std::optional<Target> FindBase(const Json& reference, AssetType wanted);
  void RefuseFailingBase(const Json& reference, const std::string& source);

  // Adds the handle of an object with a "$ref", and gives its key; or "".
  std::string Follow(const Json& object);
  // A game's own JSON as it is cooked, with a key or null for each "$ref".
  std::string WithKeys(Json value);

  HandleList& handles() { return handles_; }

 private:
  void PutKeys(Json& value);

  Lookup& lookup_;
  Problems& problems_;
  HandleList handles_;
};

// The message for a reference that leads nowhere. It ends with the reference.
std::string NoSuchAsset(std::string_view reference);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_RESOLVER_H_
