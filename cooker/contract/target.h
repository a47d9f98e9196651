#ifndef CONTENT_COOKER_CONTRACT_TARGET_H_
#define CONTENT_COOKER_CONTRACT_TARGET_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "format/blob.h"

namespace content {

// What a reference leads to among the cooked assets.
struct Target {
  enum class State : uint8_t {
    kFound,
    kFailing,  // Its source is there, and has errors.
    kMissing,
  };
  State state = State::kMissing;
  std::optional<AssetHandle> handle;  // Unless it is found, this is the last good version, if any.
  std::string path;                   // Of the handle.
  std::string source;                 // Empty for an asset of a mod's base.
  Guid guid;                          // Of the handle.

  void Fields(auto& f) { f(state, handle, path, source, guid); }
};

// Reports what is wrong with a reference, with no source or position. The target keeps its handle
// only if that is of the type wanted; kNone takes any, and either type of material takes both.
std::optional<Diagnostic> CheckTarget(std::string_view reference, AssetType wanted, Target& target);

// The error for references that lead round in a circle.
Diagnostic ReferenceCycle(const std::vector<std::string>& way_back);

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_TARGET_H_
