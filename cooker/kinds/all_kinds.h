#ifndef CONTENT_COOKER_KINDS_ALL_KINDS_H_
#define CONTENT_COOKER_KINDS_ALL_KINDS_H_

#include "cooker/contract/kind.h"

namespace content {

const KindTable& AllKinds();

// For a program with a kind of its own. Call it before anything uses AllKinds(), in its workers
// too.
void AddKind(Kind kind);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_ALL_KINDS_H_
