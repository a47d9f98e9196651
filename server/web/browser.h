// The content browser: its page, and the JSON and pictures that the page asks for. None of it is a
// public interface.

#ifndef CONTENT_SERVER_WEB_BROWSER_H_
#define CONTENT_SERVER_WEB_BROWSER_H_

#include "cooker/cooker.h"
#include "server/access/calls.h"
#include "server/web/http_server.h"

namespace content {

HttpRoutes BrowserRoutes(Cooker& cooker, const Calls& calls);

}  // namespace content

#endif  // CONTENT_SERVER_WEB_BROWSER_H_
