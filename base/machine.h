#ifndef CONTENT_BASE_MACHINE_H_
#define CONTENT_BASE_MACHINE_H_

#include <cstdint>

namespace content {

// The machine's memory in bytes, or the limit of this process's control group if that is less.
uint64_t MachineMemory();

}  // namespace content

#endif  // CONTENT_BASE_MACHINE_H_
