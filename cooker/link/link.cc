#include "cooker/link/link.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/link_command.h"
#include "cooker/link/link_context.h"
#include "cooker/link/link_products.h"

namespace content {
namespace {

bool HasParts(const LinkContext& link, const SourceSummary& source) {
  const Kind* kind = link.kinds().Named(source.importer);
  return HasManyOutputs(source.settings) ||
         (kind != nullptr && kind->has_parts && !kind->cooked_extension.empty());
}

// A folder cannot have the name of a cooked file, and nothing can lie among another source's parts.
bool IsInTheWay(LinkContext& link) {
  const std::string& name = link.source().name.str();
  for (std::string path = name; path.size() > 1; path = DirName(path)) {
    const std::string extension = Extension(path);
    if (extension.empty() || (path == name && extension != ".nodes")) continue;
    for (const std::string& owner : PossibleOwners(extension == ".parts" ? path + "/any" : path)) {
      // Folders further up have their own turn.
      if (DirName(owner) != DirName(path) && DirName(owner) != path) continue;
      const std::optional<SourceSummary> other =
          owner == name ? std::nullopt : link.SourceNamed(owner);
      if (!other ||
          (owner == WithoutExtension(path) && extension == ".parts" && !HasParts(link, *other)))
        continue;
      link.Fail("name-conflict",
                Cat(path, " is a name that ", other->path, " cooks to; rename one of them"));
      return true;
    }
  }
  return false;
}

}  // namespace

LinkResult Link(const SourceFacts& facts, const LinkView& view) {
  LinkContext link(facts, view);
  const Kind* kind = view.kinds().Named(facts.source.importer);
  if (HasErrors(facts.source.diagnostics()) ||
      (!facts.source.name.empty() && !facts.output && IsInTheWay(link))) {
    link.Fail();
  } else if (!facts.settings) {
    link.Fail("unknown-profile", Cat("content.toml no longer has the profile ", facts.profile));
  } else if (!facts.source.name.empty() && kind != nullptr) {
    if (kind->tool || link.settings().Has(kCommandSetting))
      return LinkCommand(facts, view, std::move(link));
    (kind->link == nullptr ? LinkImport : kind->link)(link);
  }
  return std::move(link).Finish();
}

}  // namespace content
