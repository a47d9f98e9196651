// A client's connection, plain or TLS. cpp-httplib's own would read a request's head of any length,
// for any time, before anyone has shown a token.

#ifndef CONTENT_SERVER_WEB_HTTP_CONNECTION_H_
#define CONTENT_SERVER_WEB_HTTP_CONNECTION_H_

#include <httplib.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "base/file_system.h"

namespace content {

class HttpConnection final : public httplib::Stream {
 public:
  // `tls` may be null. Setting `stopping` ends the wait for a request.
  HttpConnection(Descriptor socket, SSL_CTX* tls, const std::atomic<bool>& stopping);

  // Starts the time and the size that the next request may take. False if none comes.
  bool AwaitRequest();

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* bytes, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_.get(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool Fill();
  // Gives how many bytes went, or 0 once it cannot go on.
  size_t Transfer(char* bytes, size_t size, bool sending);

  Descriptor socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
  const std::atomic<bool>& stopping_;
  std::string received_;
  size_t taken_ = 0;
  size_t allowance_ = 0;
  Clock::time_point deadline_;
};

}  // namespace content

#endif  // CONTENT_SERVER_WEB_HTTP_CONNECTION_H_
