#include "cooker/link/link_source.h"

#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/link/source_link.h"
#include "cooker/project/names.h"

namespace content {
namespace {

// A folder cannot have the name of a cooked file, and nothing can lie among another source's parts.
bool IsInTheWay(SourceLink& link) {
  const std::string& name = link.source.name.str();
  for (std::string path = name; path.size() > 1; path = DirName(path)) {
    const std::string extension = Extension(path);
    if (extension.empty() || (path == name && extension != ".nodes")) continue;
    for (const std::string& owner : PossibleOwners(extension == ".parts" ? path + "/any" : path)) {
      const std::optional<SourceRecord> other = owner == name ? std::nullopt : link.Named(owner);
      if (!other) continue;
      link.Fail("name-conflict",
                Cat(path, " is a name that ", other->path, " cooks to; rename one of them"));
      return true;
    }
  }
  return false;
}

void LinkByKind(const Importer& importer, SourceLink& link) {
  if (const std::optional<DocumentKind> kind = DocumentKindOf(importer))
    return LinkAuthored(*kind, link);
  if (importer.makes == Importer::Makes::kTexture) return LinkImage(importer, link);
  if (importer.makes == Importer::Makes::kModel) return LinkModel(importer, link);
  LinkRaw(importer, link);
}

}  // namespace

LinkOutput LinkSource(const LinkWorld& world, LinkContext& context, SourceRecord& source) {
  SourceLink link(world, context, source);
  const Importer* importer = ImporterNamed(source.importer);
  if (HasErrors(source.diagnostics()) || (!source.name.empty() && IsInTheWay(link))) {
    link.output.delta.keep_as_stale = true;
  } else if (!world.project.config().profiles.contains(world.profile)) {
    link.Fail("unknown-profile", Cat("content.toml no longer has the profile ", world.profile));
  } else if (source.name.empty() || importer == nullptr) {
    context.SetUses({});
  } else {
    LinkByKind(*importer, link);
  }
  for (const std::string& wanted : link.lookup.wanted())
    link.output.waiting |= context.WaitFor(wanted);
  if (link.output.delta.keep_as_stale) link.output.delta.assets.clear();
  return std::move(link.output);
}

}  // namespace content
