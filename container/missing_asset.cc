#include "container/missing_asset.h"

#include "base/text.h"

namespace content {

absl::Status MissingAsset(std::string_view name, const std::vector<MountedSource>& sources) {
  std::vector<std::string> searched;
  searched.reserve(sources.size());
  std::string_view advice;
  for (const MountedSource& source : sources) {
    searched.push_back(Cat(source.path, " (id ", source.id, ")"));
    if (source.id >= kFirstLooseSource)
      advice = "; if its source file failed to cook, contentctl status says why";
  }
  const absl::StatusOr<VirtualPath> path = VirtualPath::Parse(name);
  if (name.starts_with('/') && !path.ok())
    return absl::NotFoundError(ToDiagnostic(path.status()).message);
  return absl::NotFoundError(
      Cat("no asset ", Printable(name),
          path.ok() ? Cat(" (", AssetKey::Of(*path).ToString(), ")") : "", "; searched ",
          searched.empty() ? "nothing, as nothing is mounted" : Join(searched, ", then "), advice));
}

}  // namespace content
