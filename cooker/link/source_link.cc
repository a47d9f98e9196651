#include "cooker/link/source_link.h"

#include <utility>

#include "cooker/project/names.h"
#include "cooker/project/part_guids.h"
#include "format/descriptor.h"

namespace content {

namespace {

Settings SettingsOf(const LinkWorld& world, const SourceRecord& source) {
  const auto& profiles = world.project.config().profiles;
  return profiles.contains(world.profile)
             ? profiles.at(world.profile).Apply(Settings::Unpack(source.settings))
             : Settings{};
}

}  // namespace

SourceLink::SourceLink(const LinkWorld& surroundings, LinkContext& asked, SourceRecord& linked)
    : world(surroundings),
      context(asked),
      source(linked),
      settings(SettingsOf(surroundings, linked)),
      output{.delta = {linked.path}},
      lookup(world, source, output) {}

std::optional<SourceRecord> SourceLink::Named(const std::string& name) {
  output.mentions.insert(NameTopic(name));
  return SourceNamed(world.sources, name);
}

void SourceLink::Report(Diagnostic diagnostic) {
  if (diagnostic.source.empty()) diagnostic.source = source.path;
  output.diagnostics.push_back(std::move(diagnostic));
}

void SourceLink::Fail(std::string code, std::string message) {
  output.delta.keep_as_stale = true;
  Report({Severity::kError, std::move(code), "", std::move(message)});
}

const JobOutcome* SourceLink::Demand(const Importer& importer, const ImportSettings& with,
                                     const Hash128& blob) {
  const JobOutcome* outcome = context.Demand(importer, with, blob);
  output.waiting |= outcome == nullptr;
  return outcome;
}

bool SourceLink::Succeeded(const JobOutcome& outcome, const std::string& prefix) {
  for (Diagnostic diagnostic : outcome.failure.ok() ? outcome.result.diagnostics
                                                    : Diagnostics{ToDiagnostic(outcome.failure)}) {
    diagnostic.message.insert(0, prefix);
    Report(std::move(diagnostic));
  }
  return !outcome.result.products.empty();
}

void SourceLink::Identify(const std::vector<PartIdentity>& parts,
                          const std::vector<PartIdentity>& nodes) {
  const NewGuid new_guid = GuidMaker(source, world.sources);
  Identity& identity = source.identity;
  if (identity.guid.empty()) identity.guid = new_guid("");
  // A vanished part's GUID may since have gone to another source, with an older copy of the meta.
  const std::set<Guid> held = AssetGuids(identity);
  std::erase_if(source.seen_parts, [&](const auto& seen) {
    return !held.contains(seen.first) && world.sources.IsTaken(seen.first);
  });
  identity.parts = MatchParts(parts, false, identity.parts, source.seen_parts, new_guid);
  identity.nodes = MatchParts(nodes, true, identity.nodes, source.seen_nodes, new_guid);
}

void SourceLink::Add(const VirtualPath& path, Guid guid, std::string descriptor,
                     const JobResult& result) {
  LinkedAsset asset{path, guid, path == source.name, std::move(descriptor)};
  const References references =
      result.payloads.empty() ? References{} : *ReadReferences(asset.descriptor);
  for (const RowId& row : references.rows)
    asset.payloads.push_back({result.id, result.payloads[row.index]});
  output.delta.assets.push_back(std::move(asset));
}

}  // namespace content
