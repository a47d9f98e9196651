#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/link/source_link.h"
#include "cooker/scene/usage_guess.h"

namespace content {
namespace {

// X.normal.tex, unless that is the name of a source such as X.normal.png.
VirtualPath VariantPath(TextureUsage usage, SourceLink& link) {
  for (int number = 1;; ++number) {
    const std::string name = Cat(WithoutExtension(link.source.name.str()), ".", UsageName(usage),
                                 number == 1 ? "" : Cat(number), ".tex");
    if (!link.Named(name)) return VirtualPath::Trusted(name);
  }
}

}  // namespace

void LinkImage(const Importer& importer, SourceLink& link) {
  std::map<TextureUsage, uint8_t> usages = link.world.links.UsagesOf(link.source.path);
  const TextureUsage main = link.settings.usage.value_or(
      usages.empty() ? GuessUsage(link.source.path) : usages.begin()->first);
  usages.try_emplace(main);
  std::map<TextureUsage, const JobOutcome*> outcomes;
  for (const auto& [usage, alpha_threshold] : usages)
    outcomes[usage] = link.Demand(importer, link.settings.ForTexture(usage, alpha_threshold));
  if (link.output.waiting) return;
  for (const auto& [usage, outcome] : outcomes)
    link.output.delta.keep_as_stale |= !link.Succeeded(*outcome);
  if (link.output.delta.keep_as_stale) return;

  link.context.SetUses({});
  link.Identify({}, {});
  const Guid guid = link.source.identity.guid;
  for (const auto& [usage, outcome] : outcomes) {
    const VirtualPath& path = link.output.exports.textures[usage] =
        usage == main ? link.source.name : VariantPath(usage, link);
    link.Add(path, usage == main ? guid : DerivedGuid(guid, UsageName(usage)),
             outcome->result.products[0].descriptor, outcome->result);
  }
}

}  // namespace content
