// Turns one source, and its job results, into assets with real names, keys and GUIDs. The answer
// depends only on the source's record, its jobs, and the files and topics that it reports.

#ifndef CONTENT_COOKER_LINK_LINK_SOURCE_H_
#define CONTENT_COOKER_LINK_LINK_SOURCE_H_

#include <map>
#include <optional>
#include <set>
#include <string>

#include "cooker/jobs/job_pool.h"
#include "cooker/link/root_delta.h"
#include "cooker/link/topics.h"
#include "cooker/project/project.h"
#include "index/link_table.h"
#include "index/root_table.h"
#include "index/source_table.h"

namespace content {

// One profile's view of the project.
struct LinkWorld {
  const Project& project;
  const SourceTable& sources;
  const LinkTable& links;
  const RootTable& root;
  const std::string& profile;
};

// What a link may ask of the rest of the cook.
class LinkContext {
 public:
  virtual ~LinkContext() = default;

  // The job's outcome, or null after asking for it. With no `blob`, its source is the source's
  // file.
  virtual const JobOutcome* Demand(const Importer& importer, const ImportSettings& settings,
                                   const Hash128& blob) = 0;
  // Replaces the source's uses of image sources.
  virtual void SetUses(const std::set<ImageUseRecord>& uses) = 0;
  // Whether that source is yet to be linked, and does not wait for this one. If so, this one is
  // linked again after it.
  virtual bool WaitFor(const std::string& source) = 0;
};

struct LinkOutput {
  bool waiting = false;  // For jobs or for other sources. Nothing else is set.
  RootDelta delta;
  Diagnostics diagnostics;
  std::set<std::string> mentions;
  RecordedInputs inputs;  // Files that the link itself depends on, relative to the project.
  bool retry = false;     // What went wrong may not go wrong again.
  Exports exports;
};

// Brings the GUIDs in `source`, which is present, up to date with its parts.
LinkOutput LinkSource(const LinkWorld& world, LinkContext& context, SourceRecord& source);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_SOURCE_H_
