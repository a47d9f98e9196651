#include "cooker/identity/assign_names.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"

namespace content {
namespace {

// File systems take names of 255 bytes; this leaves room for suffixes, parts and metas.
constexpr size_t kMaxStemSize = 230;
constexpr size_t kMaxPathSize = 1024;

struct Contender {
  SourceRecord* source;
  SourceKind kind;

  std::string NameWith(std::string_view suffix) const {
    return Cat(kind.stem, suffix, kind.extension);
  }
  auto Rank() const {
    return std::make_tuple(kind.folder, source->meta_hash.empty(), std::string_view(source->path));
  }
  void Report(Severity severity, std::string code, std::string message) const {
    source->name_diagnostics.push_back(
        {severity, std::move(code), source->path, std::move(message)});
  }
};

bool HasUsableName(const Contender& contender) {
  std::string objection;
  if (const auto parsed = VirtualPath::Parse(contender.kind.plain_name()); !parsed.ok()) {
    objection = ToDiagnostic(parsed.status()).message;
  } else if (BaseName(contender.kind.stem).size() > kMaxStemSize ||
             contender.kind.stem.size() > kMaxPathSize) {
    objection = Cat("its name is past the limit of ", kMaxStemSize,
                    " bytes, or its path past that of ", kMaxPathSize);
  }
  if (!objection.empty())
    contender.Report(Severity::kError, "invalid-name", objection + "; rename it");
  return objection.empty();
}

std::string FreeSuffix(const KindTable& kinds, const Contender& contender,
                       const std::map<std::string, const Contender*>& holders) {
  const std::string& path = contender.source->path;
  const std::string extension =
      kinds.ForExtensionOf(path) != nullptr ? AsciiLower(Extension(path)) : kOtherExtension;
  for (int number = 1;; ++number) {
    std::string suffix = Cat("_", extension.substr(1), number == 1 ? "" : Cat(number));
    if (!holders.contains(contender.NameWith(suffix))) return suffix;
  }
}

void WarnOfNames(const std::map<std::string, const Contender*>& holders) {
  for (const auto& [name, holder] : holders) {
    const auto plain = holders.find(holder->kind.plain_name());
    if (plain != holders.end() && plain->second != holder)
      holder->Report(
          Severity::kNote, "name-taken",
          Cat(plain->second->source->path, " has the name ", plain->first, ", so this is ", name));
    if (const auto objection = WindowsObjection(name))
      holder->Report(Severity::kWarning, "unportable-name",
                     Cat("Windows could not store ", name, ": ", *objection));
    const auto twin =
        std::find_if(holders.begin(), holders.end(), [&, own = name](const auto& other) {
          return other.first != own && FoldCase(other.first) == FoldCase(own);
        });
    if (twin != holders.end())
      holder->Report(Severity::kWarning, "case-collision",
                     Cat(name, " and ", twin->first, " differ only in letter case; rename one"));
  }
}

}  // namespace

void AssignNames(const Project& project, std::vector<SourceRecord>& family) {
  std::vector<Contender> contenders;
  for (SourceRecord& source : family) {
    source.name = {};
    source.name_diagnostics.clear();
    source.identity.suffix = source.meta_suffix;
    const std::optional<SourceKind> kind = project.Classify(source.path);
    if (kind && HasUsableName({&source, *kind})) contenders.push_back({&source, *kind});
  }
  std::sort(contenders.begin(), contenders.end(),
            [](const Contender& a, const Contender& b) { return a.Rank() < b.Rank(); });

  std::map<std::string, const Contender*> holders;
  for (const Contender& contender : contenders)
    holders.emplace(contender.NameWith(contender.source->meta_suffix), &contender);
  for (const Contender& contender : contenders) {
    const std::string wanted = contender.NameWith(contender.source->meta_suffix);
    const Contender& holder = *holders[wanted];
    if (holder.kind.folder != contender.kind.folder) {
      contender.Report(Severity::kWarning, "shadowed",
                       Cat(holder.source->path, " comes first for ", wanted, ", so ",
                           contender.source->path, " is not cooked"));
    } else if (&holder != &contender) {
      contender.source->identity.suffix = FreeSuffix(project.kinds(), contender, holders);
      holders.emplace(contender.NameWith(contender.source->identity.suffix), &contender);
    }
  }
  for (const auto& [name, holder] : holders) holder->source->name = VirtualPath::Trusted(name);
  WarnOfNames(holders);
}

}  // namespace content
