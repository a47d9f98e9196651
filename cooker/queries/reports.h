// What the catalog can say of a project.

#ifndef CONTENT_COOKER_QUERIES_REPORTS_H_
#define CONTENT_COOKER_QUERIES_REPORTS_H_

#include <map>
#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "cooker/publish/mounts.h"
#include "format/identifiers.h"
#include "index/catalog.h"

namespace content {

struct ProjectReport {
  std::vector<std::string> pending;
  std::vector<std::string> failing;
  Diagnostics diagnostics;  // Sorted, with the severities that content.toml gives.
  std::vector<SourceFolder> mounts;
  std::vector<std::string> imported;  // For a cook.
  std::map<std::string, size_t>
      ignored;  // By extension: CountIgnored for a status, CountUnused for a cook.
};

// What can be said often, even in the middle of a large cook.
struct Overview {
  size_t pending = 0;
  std::vector<std::string> queue;  // Its head.
  Diagnostics diagnostics;
  std::vector<SourceFolder> folders;
};

// `general` are diagnostics that the catalog does not hold. While `busy`, it leaves out what is
// pending, and the metas that are yet to be written.
ProjectReport Report(const Project& project, Database& database, const Profile& of,
                     const Mounts& mounts, Diagnostics general, bool busy = false);
// `queue` is the head of the `queued` sources that the scheduler has.
Overview OverviewOf(ProjectReport report, size_t queued, std::vector<std::string> queue);
// Files that are not sources.
std::map<std::string, size_t> CountIgnored(const Project& project, Database& database);
// Those of them that no source reads, and that are not hidden or temporary.
std::map<std::string, size_t> CountUnused(Database& database);

struct Explanation {
  std::string
      state;  // cooked, pending, failing or missing; for a file that is no source, read or ignored.
  std::string source;
  std::string reason;
  Generation generation;  // That its last link went into.
  std::vector<std::string> inputs;
  Diagnostics diagnostics;
  std::string renamed;  // For one that is missing, as PathAfterRename.
};

// The path that an asset has now, by the virtual path or the source's path that it had; or "".
std::string PathAfterRename(Database& database, ProfileId profile, const std::string& name);

Explanation Explain(const Project& project, Database& database, ProfileId profile,
                    const std::string& name);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_REPORTS_H_
