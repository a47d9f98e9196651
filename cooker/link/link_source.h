// Turns one source's job results into assets with real names, keys and GUIDs. The answer depends
// only on the source's record, its jobs, and the topics that it reports as mentioned; whoever
// changes what a topic stands for has those who mention it linked again. That is why a cook is
// never stale.

#ifndef CONTENT_COOKER_LINK_LINK_SOURCE_H_
#define CONTENT_COOKER_LINK_LINK_SOURCE_H_

#include <map>
#include <set>
#include <string>

#include "cooker/jobs/job_pool.h"
#include "cooker/link/root_delta.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {

// A source at this path, and the textures that it exports.
std::string SourceTopic(std::string_view path);
// Any source with the file name of this path, in any letter case.
std::string FileNameTopic(std::string_view path);
// Which source has this virtual path.
std::string NameTopic(std::string_view name);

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

  // The texture that an image source has in the root for that usage.
  virtual std::optional<VirtualPath> TextureOf(const ImageUseRecord& use) = 0;

  // Whether that source is yet to be linked. If so, this one is linked again after it.
  virtual bool WaitFor(const std::string& source) = 0;
};

struct LinkOutput {
  bool waiting = false;  // For jobs or for other sources. Nothing else is set.
  RootDelta delta;
  Diagnostics diagnostics;
  std::set<std::string> mentions;
  std::map<TextureUsage, VirtualPath> exports;
};

// Brings the GUIDs in `source`, which is present, up to date with its parts.
LinkOutput LinkSource(const Project& project, const SourceTable& sources, const LinkTable& links,
                      LinkContext& context, SourceRecord& source);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_SOURCE_H_
