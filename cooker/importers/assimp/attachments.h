#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_ATTACHMENTS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_ATTACHMENTS_H_

#include "cooker/importers/assimp/nodes.h"

namespace content::assimp {

// Gives nodes their cameras, lights and extras. A camera or light that does not point along -Z
// turns its node if nothing else hangs from that, and otherwise gets a child node.
void ReadAttachments(const Loaded& loaded, Tree& tree, SourceModel& model);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_ATTACHMENTS_H_
