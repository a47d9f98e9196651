// What kind of file system a path is on.

#ifndef CONTENT_BASE_VOLUME_H_
#define CONTENT_BASE_VOLUME_H_

#include <cstdint>
#include <string>

namespace content {

// Whether other machines can change it without this kernel's knowing.
bool IsOnNetwork(const std::string& path);

// What this user may still write there; the most that there can be if that is not known.
uint64_t FreeBytes(const std::string& path);

}  // namespace content

#endif  // CONTENT_BASE_VOLUME_H_
