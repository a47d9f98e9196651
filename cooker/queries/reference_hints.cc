#include "cooker/queries/reference_hints.h"

#include <map>
#include <string>
#include <vector>

#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

constexpr size_t kMostHints = 200;
constexpr size_t kMostInFolder = 2000;
constexpr size_t kMostElsewhere = 50'000;

// Empty if the diagnostic is of something else.
std::string MissingPath(const Diagnostic& diagnostic) {
  constexpr std::string_view kLead = "no asset /";
  const size_t at = diagnostic.message.find(kLead);
  if (at == std::string::npos ||
      (diagnostic.code != "unresolved-reference" && diagnostic.code != "missing-texture"))
    return "";
  return ToNfc(diagnostic.message.substr(at + kLead.size() - 1));
}

std::map<Guid, std::string> FormerOwners(const SourceTable& sources) {
  std::map<Guid, std::string> owners;
  for (const SourceRecord& source : sources.Absent()) {
    const std::string gone = Cat(source.path, ", which was removed");
    owners[source.identity.guid] = gone;
    for (const auto& [name, guid] : source.identity.parts) owners[guid] = Cat(name, " in ", gone);
  }
  for (const std::string& path : sources.WithGoneParts()) {
    for (const auto& [name, guid] : sources.Find(path).value_or(SourceRecord{}).identity.gone_parts)
      owners[guid] = Cat(name, " in ", path, ", which no longer has it");
  }
  return owners;
}

class Hinter {
 public:
  Hinter(const RootTable& root, const Container* base) : root_(root), base_(base) {}

  std::string HintFor(const std::string& path) {
    const std::optional<AssetRecord> renamed =
        root_.Find(root_.LastGuidOf(AssetKey::Of(VirtualPath::Trusted(path))));
    if (renamed && !renamed->orphan && renamed->path.str() != path)
      return Cat("; it is now ", renamed->path.str());
    std::string match = NearestIn(DirName(path), path);
    if (match.empty()) match = Namesake(path);
    return match.empty() || match == path ? "" : Cat("; did you mean ", match, "?");
  }

 private:
  std::vector<std::string> PathsFrom(const std::string& prefix, size_t limit) const {
    std::vector<std::string> paths;
    for (const AssetRecord& asset : root_.From(prefix, limit)) {
      if (!asset.orphan && asset.path.str().starts_with(prefix)) paths.push_back(asset.path.str());
    }
    if (base_ == nullptr) return paths;
    for (const AssetInfo& asset :
         base_->List({.prefix = prefix, .limit = limit}).value_or(Listing{}).assets)
      paths.push_back(asset.path.str());
    return paths;
  }

  // From the deepest folder that exists.
  std::string NearestIn(std::string folder, const std::string& path) const {
    std::vector<std::string> paths;
    for (; paths.empty() && folder.size() > 1; folder = DirName(folder))
      paths = PathsFrom(folder + "/", kMostInFolder);
    // Such as the source's extension in place of the asset's.
    for (const std::string& candidate : paths) {
      if (WithoutExtension(candidate) == WithoutExtension(path)) return candidate;
    }
    return NearestMatch(path, paths);
  }

  std::string Namesake(const std::string& path) {
    if (by_file_name_.empty()) {
      for (const std::string& other : PathsFrom("/", kMostElsewhere))
        by_file_name_.emplace(FoldCase(BaseName(other)), other);
    }
    return by_file_name_[FoldCase(BaseName(path))];
  }

  const RootTable& root_;
  const Container* base_;
  std::map<std::string, std::string> by_file_name_;
};

}  // namespace

void AddReferenceHints(const RootTable& root, Diagnostics& diagnostics, const Container* base) {
  Hinter hinter(root, base);
  std::map<std::string, std::string> hints;
  for (Diagnostic& diagnostic : diagnostics) {
    const std::string path = MissingPath(diagnostic);
    if (path.empty()) continue;
    if (!hints.contains(path) && hints.size() < kMostHints) hints[path] = hinter.HintFor(path);
    if (hints.contains(path)) diagnostic.message += hints[path];
  }
}

void SayWhatGuidsWere(const SourceTable& sources, const RootTable& root, Diagnostics& diagnostics) {
  constexpr std::string_view kLead = "no asset has the GUID ";
  std::optional<std::map<Guid, std::string>> former;
  for (Diagnostic& diagnostic : diagnostics) {
    const size_t at = diagnostic.message.find(kLead);
    const std::optional<Guid> guid =
        at == std::string::npos ? std::nullopt
                                : Guid::Parse(diagnostic.message.substr(at + kLead.size()));
    if (!guid) continue;
    if (!former) former = FormerOwners(sources);
    if (const auto last = former->contains(*guid) ? std::nullopt : root.LastWith(*guid))
      former->emplace(*guid, Cat(last->path.str(), ", from ", last->source));
    if (former->contains(*guid)) diagnostic.message += Cat("; it was ", former->at(*guid));
  }
}

void MarkCrossSource(const VirtualPathResolver& mounts, Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    const std::string path = MissingPath(diagnostic);
    const auto match = path.empty() ? absl::NotFoundError("") : mounts.Find(path);
    if (!match.ok()) continue;
    diagnostic.severity = Severity::kError;
    diagnostic.code = "cross-source";
    diagnostic.message = Cat(path, " is only in ", mounts.sources()[match->source].name,
                             ", and an asset can need only those of its own root; add the asset's "
                             "source to this project, or give that mount base = true");
  }
}

}  // namespace content
