#include "cooker/queries/replaced_copies.h"

#include "base/text.h"
#include "format/descriptor.h"
#include "format/unknown_types.h"

namespace content {

Diagnostics FindReplacedCopies(const RootTable& root, const Mounts& mounts) {
  Diagnostics found;
  if (mounts.base == nullptr) return found;
  const auto descriptor_of = [&](const AssetKey& key) {
    const std::optional<AssetRecord> own = root.Find(key);
    return own ? root.Descriptor(*own) : std::nullopt;
  };
  for (const AssetRecord& own : root.From("/", INT32_MAX)) {
    const AssetInfo* below = mounts.base->AssetOf(own.key);
    if (below == nullptr || own.orphan) continue;
    if (!AreAlike(below->type, own.type)) {
      found.push_back(
          {Severity::kError, "wrong-type", own.source,
           Cat("it cooks to a ", TypeLabel(own.type), ", and in the base ", own.path.str(),
               " is a ", TypeLabel(below->type), "; give it the importer that the game does")});
      continue;
    }
    const auto copies = mounts.base_copies.find(own.key);
    if (copies == mounts.base_copies.end()) continue;
    const std::string outdated =
        DescribeOutdatedCopies(*mounts.base, *below, copies->second, descriptor_of);
    if (!outdated.empty())
      found.push_back({Severity::kWarning, "flattened-in-base", own.source,
                       Cat("it replaces ", own.path.str(), ", but in the base ", outdated,
                           "; replace each of those too")});
  }
  return found;
}

}  // namespace content
