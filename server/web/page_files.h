#ifndef CONTENT_SERVER_WEB_PAGE_FILES_H_
#define CONTENT_SERVER_WEB_PAGE_FILES_H_

#include <string_view>

namespace content {

// A file of page/, or the script built from it, by its name. The build generates this.
std::string_view PageFile(std::string_view name);

}  // namespace content

#endif  // CONTENT_SERVER_WEB_PAGE_FILES_H_
