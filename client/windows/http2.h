// A connection of HTTP/2 that carries one request at a time. It has no thread: it moves only while
// its caller waits, so a slow reader holds the server back through TCP.

#ifndef CONTENT_CLIENT_WINDOWS_HTTP2_H_
#define CONTENT_CLIENT_WINDOWS_HTTP2_H_

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/windows/socket.h"

struct nghttp2_session;

namespace content {

class Http2Connection {
 public:
  struct Response {
    std::map<std::string, std::string> headers;  // And trailers.
    std::string body;                            // The caller erases what it has used.
    bool has_ended = false;
  };

  explicit Http2Connection(std::unique_ptr<ByteStream> stream);
  Http2Connection(const Http2Connection&) = delete;
  ~Http2Connection();

  // The one before has ended. Nothing is sent yet.
  absl::Status Request(const std::vector<std::pair<std::string, std::string>>& headers,
                       std::string body);

  // These two are called by turns. Only Receive may be called again after the deadline has passed.
  absl::Status Flush(const WaitLimit& limit);
  absl::Status Receive(const WaitLimit& limit);

  Response& response() { return response_; }
  // Whether the server has ever spoken HTTP/2 on it.
  bool is_established() const { return is_established_; }

 private:
  struct Callbacks;

  const std::unique_ptr<ByteStream> stream_;
  nghttp2_session* session_ = nullptr;
  std::vector<char> buffer_;
  bool is_established_ = false;
  int32_t request_id_ = 0;
  std::string request_body_;
  size_t request_sent_ = 0;
  Response response_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_WINDOWS_HTTP2_H_
