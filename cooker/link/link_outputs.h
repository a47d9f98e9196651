// Links all that one command wrote, each by its own kind, as the assets of one source.

#ifndef CONTENT_COOKER_LINK_LINK_OUTPUTS_H_
#define CONTENT_COOKER_LINK_LINK_OUTPUTS_H_

#include <map>
#include <memory>
#include <string>

#include "cooker/link/link_view.h"
#include "cooker/link/linked.h"

namespace content {

// An output that is a prototype or a material, for the documents that inherit from it.
struct ExportedDocument {
  std::string importer;
  std::string path;
  Guid guid;
  std::string text;

  void Fields(auto& f) { f(importer, path, guid, text); }
};
// What a source with a command exports, unless it is an image. By virtual path.
using ExportedDocuments = std::map<std::string, ExportedDocument>;

// `fed` cooks the file at {output}. `linked` is the link so far, which has run the command.
LinkResult LinkOutputs(const SourceFacts& facts, const LinkView& view,
                       std::shared_ptr<const Outputs> outputs, const Kind& fed, Linked linked);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINK_OUTPUTS_H_
