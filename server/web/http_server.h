// HTTP that only reads. Every route but health is behind the guard.

#ifndef CONTENT_SERVER_WEB_HTTP_SERVER_H_
#define CONTENT_SERVER_WEB_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/bytes.h"
#include "server/access/guard.h"

namespace content {

struct HttpQuery {
  std::map<std::string, std::string> values;

  std::string Text(const std::string& name) const;
  // Zero if it is absent or no number.
  uint64_t Number(const std::string& name) const;
};

struct HttpReply {
  std::string type;
  Bytes body;
};

// By exact path. Handlers are called from several threads.
using HttpRoutes =
    std::map<std::string, std::function<absl::StatusOr<HttpReply>(const HttpQuery&)>>;

class HttpServer {
 public:
  // Adds /healthz and /metrics to the routes.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const std::string& address, Guard& guard,
                                                           HttpRoutes routes);

  // Lets requests in progress end.
  virtual ~HttpServer() = default;

  // With the port that was really taken.
  virtual std::string url() const = 0;
};

}  // namespace content

#endif  // CONTENT_SERVER_WEB_HTTP_SERVER_H_
