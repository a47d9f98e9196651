#include "cooker/contract/names.h"

#include "base/path.h"
#include "base/text.h"

namespace content {

bool IsNameSuffix(const KindTable& kinds, std::string_view suffix) {
  if (!suffix.starts_with('_')) return suffix.empty();
  const auto is_extension = [&](std::string_view word) {
    const std::string extension = Cat(".", word);
    return extension == kOtherExtension || (word.find_first_of("./") == std::string_view::npos &&
                                            kinds.ForExtensionOf("source" + extension) != nullptr);
  };
  // With one digit at most, a numbered series of files is not taken for one family.
  const std::string_view word = suffix.substr(1);
  return is_extension(word) || (word.size() > 1 && word.back() >= '2' && word.back() <= '9' &&
                                is_extension(word.substr(0, word.size() - 1)));
}

std::string FamilyOf(const KindTable& kinds, std::string_view name) {
  std::string stem = FoldCase(WithoutExtension(name));
  for (size_t at = stem.rfind('_'); at != std::string::npos && IsNameSuffix(kinds, stem.substr(at));
       at = stem.rfind('_'))
    stem.resize(at);
  return stem + Extension(name);
}

std::optional<SourceSummary> SourceNamed(const KindTable& kinds, const SourceTable& sources,
                                         std::string_view name) {
  return sources.Named(FamilyOf(kinds, name), name);
}

VirtualPath PartPath(const VirtualPath& main, std::string_view part) {
  const std::string& name = main.str();
  return VirtualPath::Trusted(
      Cat(name.ends_with(".model") ? WithoutExtension(name) : name, ".parts/", part));
}

std::vector<std::string> PossibleOwners(const std::string& path) {
  std::vector<std::string> owners = {path};
  const std::string stem = WithoutExtension(path);
  if (path.ends_with(".model.nodes")) owners.push_back(stem);
  for (const TextureUsage usage :
       {TextureUsage::kColor, TextureUsage::kNormal, TextureUsage::kLinear}) {
    if (path.ends_with(".tex") && Extension(stem).starts_with(Cat(".", UsageName(usage))))
      owners.push_back(WithoutExtension(stem) + ".tex");
  }
  for (std::string folder = DirName(path); folder.size() > 1; folder = DirName(folder)) {
    if (Extension(folder) != ".parts") continue;
    const std::string owner = WithoutExtension(folder);
    owners.push_back(owner + ".model");
    if (!Extension(owner).empty() && !owner.ends_with(".model")) owners.push_back(owner);
  }
  return owners;
}

Guid DerivedGuid(Guid owner, std::string_view role) {
  return Guid::Derive(Cat(Serialize(owner), role));
}

Guid AddedNodeGuid(Guid model, size_t position) {
  return DerivedGuid(model, Cat("node ", position));
}

std::set<Guid> AssetGuids(const Identity& identity) {
  std::set<Guid> guids;
  if (!identity.guid.empty()) guids.insert(identity.guid);
  for (const auto& [name, guid] : identity.parts) guids.insert(guid);
  return guids;
}

NewGuid GuidMaker(const SourceRecord& source, std::function<bool(Guid)> is_taken) {
  std::set<Guid> own = AssetGuids(source.identity);
  const Identity& identity = source.identity;
  for (const GuidsByName* guids : {&identity.nodes, &identity.gone_parts, &identity.gone_nodes}) {
    for (const auto& [name, guid] : *guids) own.insert(guid);
  }
  for (const SeenParts* seen : {&source.seen_parts, &source.seen_nodes}) {
    for (const auto& [guid, part] : *seen) own.insert(guid);
  }
  return [is_taken = std::move(is_taken), own = std::move(own),
          seed = Serialize(ToNfc(source.path), source.hash)](const std::string& name) {
    for (uint32_t salt = 0;; ++salt) {
      const Guid guid = Guid::Derive(seed + Serialize(name, salt));
      if (!own.contains(guid) && !is_taken(guid)) return guid;
    }
  };
}

}  // namespace content
