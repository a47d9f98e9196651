// What system_windows.cc shares with the sockets of content.dll.

#ifndef CONTENT_BASE_WIN32_H_
#define CONTENT_BASE_WIN32_H_

#include <windows.h>

#include <memory>
#include <string>

namespace content {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

// The system's words for one of its error codes, in UTF-8.
std::string DescribeWindowsError(DWORD error);

}  // namespace content

#endif  // CONTENT_BASE_WIN32_H_
