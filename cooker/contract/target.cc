#include "cooker/contract/target.h"

#include "base/text.h"

namespace content {
namespace {

// It ends with the reference, which is how a report knows to add a hint.
std::string NoSuchAsset(std::string_view reference) {
  return Cat(reference.starts_with('/') ? "no asset " : "no asset has the GUID ", reference);
}

std::string WrongType(const Target& target, AssetType found, AssetType wanted) {
  return Cat(target.path, " is a ", AssetTypeName(found), ", and a ",
             wanted == AssetType::kModel ? "prototype or model" : AssetTypeName(wanted),
             " is needed here",
             found == AssetType::kModel && wanted == AssetType::kMesh
                 ? "; instance it with \"prototype\", or name one of its parts"
                 : "");
}

}  // namespace

// What is said must not depend on a last good version, which a clean cook would not have.
std::optional<Diagnostic> CheckTarget(std::string_view reference, AssetType wanted,
                                      Target& target) {
  const AssetType type = target.handle.value_or(AssetHandle{}).type;
  if (wanted != AssetType::kNone && type != wanted && !(IsMaterial(type) && IsMaterial(wanted)))
    target.handle.reset();
  if (target.state == Target::State::kFailing)
    return Diagnostic{
        Severity::kWarning, "failing-reference", "",
        Cat(target.source, " has errors, so this is its last good version or nothing")};
  if (target.state == Target::State::kMissing && wanted == AssetType::kTexture)
    return Diagnostic{Severity::kWarning, "missing-texture", "",
                      Cat("the fallback texture stands in, as ",
                          reference.starts_with('/') ? "there is " : "", NoSuchAsset(reference))};
  if (target.state == Target::State::kMissing)
    return Diagnostic{Severity::kError, "unresolved-reference", "", NoSuchAsset(reference)};
  if (target.handle) return std::nullopt;
  return Diagnostic{Severity::kError, "wrong-type", "", WrongType(target, type, wanted)};
}

Diagnostic ReferenceCycle(const std::vector<std::string>& way_back) {
  return {Severity::kError, "reference-cycle", "",
          Cat("these would load each other without end: ", way_back.back(), " -> ",
              Join(way_back, " -> "), "; mark one reference \"weak\": true")};
}

}  // namespace content
