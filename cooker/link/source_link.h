// One pass over one source: what the links of every kind of source share.

#ifndef CONTENT_COOKER_LINK_SOURCE_LINK_H_
#define CONTENT_COOKER_LINK_SOURCE_LINK_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/link/catalog_lookup.h"
#include "cooker/link/link_source.h"
#include "cooker/project/settings.h"

namespace content {

struct SourceLink {
  SourceLink(const LinkWorld& surroundings, LinkContext& asked, SourceRecord& linked);

  // The source that has this virtual path.
  std::optional<SourceRecord> Named(const std::string& name);
  void Report(Diagnostic diagnostic);
  // Reports an error that keeps the last good assets.
  void Fail(std::string code, std::string message);

  const JobOutcome* Demand(const Importer& importer, const ImportSettings& with,
                           const Hash128& blob = {});
  // Whether the job made something. Its diagnostics become the source's.
  bool Succeeded(const JobOutcome& outcome, const std::string& prefix = "");

  void Identify(const std::vector<PartIdentity>& parts, const std::vector<PartIdentity>& nodes);
  // The rows of `descriptor` are positions among the payloads of `result`.
  void Add(const VirtualPath& path, Guid guid, std::string descriptor,
           const JobResult& result = {});

  const LinkWorld& world;
  LinkContext& context;
  SourceRecord& source;
  const Settings settings;
  LinkOutput output;
  CatalogLookup lookup;
};

// Each is in a file of its own.
void LinkImage(const Importer& importer, SourceLink& link);
void LinkModel(const Importer& importer, SourceLink& link);
void LinkRaw(const Importer& importer, SourceLink& link);
void LinkAuthored(DocumentKind kind, SourceLink& link);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_SOURCE_LINK_H_
