// The kinds of source that no importer function decodes: files that people write, which link reads,
// and files that are copied or given to a command.

#ifndef CONTENT_COOKER_IMPORTERS_PLAIN_IMPORTERS_H_
#define CONTENT_COOKER_IMPORTERS_PLAIN_IMPORTERS_H_

#include <vector>

#include "cooker/importers/importer.h"

namespace content {

std::vector<Importer> PlainImporters();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_PLAIN_IMPORTERS_H_
