// Files that become one raw asset: as they are, or through a studio's own importer.

#ifndef CONTENT_COOKER_KINDS_RAW_RAW_KINDS_H_
#define CONTENT_COOKER_KINDS_RAW_RAW_KINDS_H_

#include "cooker/contract/kind.h"

namespace content {

Kind RawKind();
Kind CommandKind();

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_RAW_RAW_KINDS_H_
