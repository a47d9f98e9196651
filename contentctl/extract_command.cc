#include "base/status.h"
#include "base/text.h"
#include "container/extract/extract.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"

namespace content {

Outcome RunExtract(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(const Content::Found asset, content.Find(arguments.operands[0]));
  Diagnostics diagnostics;
  RETURN_IF_ERROR(ExtractToFile(*asset.container, asset, arguments.output, &diagnostics));
  if (asset.stale) {
    diagnostics.push_back({Severity::kWarning, "stale-asset", asset.source,
                           "it no longer cooks, so this is its last good version; contentctl why "
                           "tells more"});
  }
  if (arguments.json) {
    PrintJson({{"assets", ToJson(std::vector<AssetInfo>{asset})},
               {"file", arguments.output},
               {"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintLine(Cat("wrote ", asset.path.str(), " to ", arguments.output));
  }
  return Exit::kSuccess;
}

}  // namespace content
